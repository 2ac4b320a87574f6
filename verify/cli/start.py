"""What the command runs first. It loads next to nothing before Ctrl-C is taken care of."""


def start() -> None:
    try:
        from verify.cli.main import main

        main()
    except KeyboardInterrupt:
        raise SystemExit(130) from None
