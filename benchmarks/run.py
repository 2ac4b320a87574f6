"""Every benchmark, with its peers in the same run. Prints Markdown; see docs/performance.md."""

import argparse
import subprocess
import sys

import arrays
import growth
import limits
import rewards
import search
import small

WORKLOADS = (
    "start",
    "polynomial",
    "fit",
    "embeddings",
    "search",
    "small",
    "region",
    "facets",
    "limits",
    "growth",
)
TABLES = {"small": small.report, "limits": limits.report, "growth": growth.report}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=WORKLOADS, default=WORKLOADS)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--degrees", nargs="+", type=int, default=[*range(1, 7), 10, 14, 20])
    parser.add_argument("--counts", nargs="*", type=int, default=[10**4, 10**5, 10**6])
    parser.add_argument("--widths", nargs="*", type=int, default=[384, 768, 4096])
    parser.add_argument(
        "--regions",
        nargs="+",
        choices=["small", "large", "wide"],
        default=["small", "large", "wide"],
    )
    parser.add_argument(
        "--laws", nargs="+", choices=["binomial", "gaussian"], default=["binomial", "gaussian"]
    )
    options = parser.parse_args()
    for name in options.only:
        if options.only[1:]:  # Each in a process of its own, or it would inherit a peak of memory.
            subprocess.run([sys.executable, *sys.argv, "--only", name], check=True)
        elif name == "start":
            rewards.start(options.seeds)
        elif name == "polynomial":
            rewards.polynomial(options.seeds, options.degrees)
        elif name == "fit":
            wide = [(arrays.PAIRS, width) for width in options.widths]
            arrays.fit(options.seeds, [*((count, 16) for count in options.counts), *wide])
        elif name == "embeddings":
            arrays.embeddings(options.seeds, options.widths)
        elif name == "search":
            search.search(options.seeds)
        elif name in TABLES:
            TABLES[name]()
        else:
            import regions  # Only this one needs PPL.

            sizes = options.regions if name == "region" else ["facets"]
            regions.report(name, sizes, options.laws, options.seeds)


if __name__ == "__main__":
    main()
