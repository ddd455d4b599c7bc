"""The process's entry."""

import sys

from spreccc_cli.main import main


class _WithoutPandas:
    """PyArrow imports pandas if it can. A prediction needs none, and starts faster without."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


def run() -> None:
    # Windows gives a redirected output a code page that lacks most of Unicode.
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    if sys.argv[1:2] == ["predict"]:
        sys.meta_path.insert(0, _WithoutPandas())
    main()


if __name__ == "__main__":
    run()
