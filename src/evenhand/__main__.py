"""Where the command starts. It imports nothing until Ctrl-C can be answered quietly."""


def main() -> None:
    try:
        from evenhand.cli.main import main as run
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    run()


if __name__ == "__main__":
    main()
