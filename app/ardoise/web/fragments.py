"""Parts of pages that are the same for everyone, which are rendered once in each language.

In a template, `{% call same_for_everyone("name") %}` marks one. It must hold no form, and nothing else that
depends on the learner or the request, apart from the values that are passed after its name.
"""

from collections.abc import Callable, Hashable

from flask import Flask, request

from ardoise.web import context, static_files


def install(app: Flask) -> None:
    rendered: dict[Hashable, str] = {}

    def same_for_everyone(name: str, *variant: Hashable, caller: Callable[[], str]) -> str:
        key = name, variant, context.language(), request.script_root, static_files.release().version
        if key not in rendered:
            rendered[key] = caller()
        return rendered[key]

    app.jinja_env.globals.update(same_for_everyone=same_for_everyone)
