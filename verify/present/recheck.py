"""Re-derive the claim of each certificate here, with the kernel in this folder and python-flint.

The exit status is 0 if all are accepted, 1 if one is rejected, and 2 if a file is unreadable.
"""

import json
import sys
import textwrap
from collections.abc import Mapping
from pathlib import Path


def main(folder: Path) -> int:
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(folder))  # This copy of the kernel, even if another is installed.
    from verify.kernel.door import Door
    from verify.model import fields
    from verify.model.certificate import FIRST_FORMAT, Certificate
    from verify.model.errors import AxiomcertError, CertificateError, InputError, within
    from verify.model.npy import read_bytes

    def read(name: str) -> Mapping[str, object]:
        return fields.mapping(fields.parse_json(read_bytes(folder / name)), "")

    def accepted(name: str) -> list[str]:
        with within(name):
            document = read(name)
            certificate = Certificate.from_dict(document, folder)
        with within("instance.json"):
            # The first format keeps the file's own order of candidates.
            plain = {key: part for key, part in document.items() if key != "order"}
            plain |= {"format": FIRST_FORMAT, "input": read("instance.json")}
            stated = Certificate.from_dict(plain, folder).input
        if stated != certificate.input or _order(stated) != _order(certificate.input):
            raise CertificateError("instance.json", f"is not the input of {name}")
        with within(name):
            checked = Door(["exact"]).check(certificate)
        lines = [f"Accepted: the claim in {name} follows from instance.json and the question."]
        for part, keys in (("question", certificate.question), ("claim", checked.claim)):
            for key, value in keys.items():
                text = json.dumps(value, default=_plain)
                lines.append(f"  {part}.{key}: {text[:300]}{' ...' * (len(text) > 300)}")
        return lines

    try:
        lines = accepted("certificate.json")
        if (folder / "gap.certificate.json").exists():
            lines += accepted("gap.certificate.json")
    except AxiomcertError as error:
        print(f"Rejected: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    loaded = sorted(name for name in sys.modules if name.startswith("verify."))
    print(*lines, textwrap.fill(f"The modules that ran: {', '.join(loaded)}.", 100), sep="\n")
    return 0


def _order(subject: object) -> list[str]:
    """That of the candidates, which breaks ties."""
    return list(getattr(subject, "candidates", ()))


def _plain(value: object) -> object:
    return dict(value) if isinstance(value, Mapping) else getattr(value, "text", str(value))


if __name__ == "__main__":
    sys.exit(main(Path(__file__).resolve().parent))
