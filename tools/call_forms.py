#!/usr/bin/env python3
"""Writes cub_ext/device/forms/ from the calls that the public headers state. With --check, only compares.

A header states each call once. This script derives the call's other three overloads, each with the call's comment, and
the class's `can_serve`. cub_ext/device/call_forms.cuh says why there are four overloads. Writing needs clang-format-22.
"""

import re
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

DEVICE = Path(__file__).resolve().parent.parent / "cub_ext" / "device"

STORAGE = "void* d_temp_storage, std::size_t& temp_storage_bytes, "
STREAM = ", cudaStream_t stream = nullptr"

# A call's comment has one paragraph about its form, which starts in one of these ways.
FORM_PARAGRAPH = ("With a null `d_temp_storage`", "Enqueues the work")
WITH_STORAGE = (
    "With a null `d_temp_storage`, only sets `temp_storage_bytes`. Otherwise enqueues the work on {}, and returns "
    "without waiting. Too little storage gives `cudaErrorInvalidValue`."
)
WITH_POOL = (
    "Enqueues the work on `env`, a stream or an environment, and returns without waiting. Temporary storage comes from "
    "the memory resource in `env`, or else from our pool. A lack of memory gives `cudaErrorMemoryAllocation`."
)
WITHOUT_STORAGE = "Enqueues the work on the stream in `env`, and returns without waiting. It allocates nothing."

CLASS = re.compile(r"^struct (Device\w+) \{\n(.*?)^#include <cub_ext/device/forms/(\S+)>\n\};", re.M | re.S)
CALL = re.compile(
    r"(?P<comment>(?:^  ///[^\n]*\n)+)  template <(?P<types>[^{;]*?)>\n"
    r"  CUB_EXT_ABI_TAG static cudaError_t (?P<name>\w+)\((?P<parameters>.*?)\) \{\n(?P<body>.*?)^  \}\n",
    re.M | re.S,
)
CONTEXT = re.compile(r"(std::size_t bytes = 1;\s*)?const detail::call_context call\{.*?\};")


@dataclass
class Call:
    name: str
    comment: list[str]
    named_types: str  # The template parameters that a caller always names, each followed by a comma.
    types: str
    parameters: str  # Without the storage and the stream.
    body: str
    needs_storage: bool


def on_one_line(text: str) -> str:
    return " ".join(text.split())


def parse_call(match: re.Match[str]) -> Call:
    name = match["name"]
    parameters = on_one_line(match["parameters"])
    if not parameters.endswith(STREAM) or not CONTEXT.search(match["body"]):
        sys.exit(f"{name} must end with `{STREAM}`, and define a `call_context` named `call`.")
    types = on_one_line(match["types"])
    named_types = "".join(re.findall(r"\bint \w+, ", types.split("class ")[0]))
    return Call(
        name=name,
        comment=[line.removeprefix("  ///").removeprefix(" ") for line in match["comment"].splitlines()],
        named_types=named_types,
        types=types.removeprefix(named_types),
        parameters=parameters.removeprefix(STORAGE).removesuffix(STREAM),
        body=match["body"],
        needs_storage=parameters.startswith(STORAGE),
    )


def argument_names(parameters: str) -> str:
    bare = parameters
    while re.search(r"<[^<>]*>", bare):
        bare = re.sub(r"<[^<>]*>", "", bare)
    return ", ".join(re.findall(r"\w+", parameter.split("=")[0])[-1] for parameter in bare.split(","))


def named_arguments(call: Call) -> str:
    """`<Channels, Active>` for a call whose caller names those, and otherwise nothing."""
    return f"<{argument_names(call.named_types.rstrip(', '))}>" if call.named_types else ""


def comment_with(call: Call, form: str) -> str:
    paragraphs = "\n".join(call.comment).split("\n\n")
    places = [place for place, paragraph in enumerate(paragraphs) if paragraph.startswith(FORM_PARAGRAPH)]
    if len(places) != 1:
        sys.exit(f"The comment of {call.name} needs one paragraph that starts with one of {FORM_PARAGRAPH}.")
    paragraphs[places[0]] = textwrap.fill(form, 114)
    return "".join(f"/// {line}".rstrip() + "\n" for line in "\n\n".join(paragraphs).splitlines())


def overload(call: Call, form: str, types: str, parameters: str, body: str) -> str:
    return (
        f"{comment_with(call, form)}template <{call.named_types}{types}>\n"
        f"CUB_EXT_ABI_TAG static cudaError_t {call.name}({parameters}) {{\n{body}}}\n"
    )


def body_with(call: Call, context: str) -> str:
    return CONTEXT.sub(context, call.body)


def both_phases(call: Call, where: str, last_argument: str) -> str:
    arguments = f"phases.storage(), phases.bytes(), {argument_names(call.parameters)}, {last_argument}"
    return (
        f"detail::call_phases phases({where});\n"
        f"while (phases.remain()) {{\nphases.finish({call.name}{named_arguments(call)}({arguments}));\n}}\n"
        "return phases.status();\n"
    )


def other_forms(call: Call) -> list[str]:
    storage_and_env = overload(
        call,
        WITH_STORAGE.format("the stream in `env`"),
        f"{call.types}, class Env = cudaStream_t, detail::if_more_than_stream<Env> = 0",
        f"{STORAGE}{call.parameters}, Env&& env = {{}}",
        body_with(
            call, "const detail::call_context call = detail::context_in(env, d_temp_storage, temp_storage_bytes);"
        ),
    )
    if call.needs_storage:
        converted_env = overload(
            call,
            WITH_POOL,
            f"int&..., {call.types}",
            f"{call.parameters}, const cub_ext::env& env = {{}}",
            both_phases(call, "env", "env.stream()"),
        )
        deduced_env = overload(
            call,
            WITH_POOL,
            f"{call.types}, class Env = void*, detail::if_environment<Env> = 0",
            f"{call.parameters}, Env&& env = {{}}",
            "const cub_ext::env where(env);\n" + both_phases(call, "where", "env"),
        )
        return [storage_and_env, converted_env, deduced_env]
    storage_and_stream = overload(
        call,
        WITH_STORAGE.format("`stream`"),
        call.types,
        f"{STORAGE}{call.parameters}{STREAM}",
        body_with(call, "const detail::call_context call{d_temp_storage, temp_storage_bytes, stream};"),
    )
    only_env = overload(
        call,
        WITHOUT_STORAGE,
        f"{call.types}, class Env, detail::if_more_than_stream<Env> = 0",
        f"{call.parameters}, Env&& env",
        body_with(
            call, "std::size_t bytes = 1;\nconst detail::call_context call = detail::context_in(env, &bytes, bytes);"
        ),
    )
    return [storage_and_stream, storage_and_env, only_env]


def needs_declaration(call: Call) -> str:
    needs = re.search(r"using needs =(.*?);", call.body, re.S)
    if needs is None:
        sys.exit(f"{call.name} must state its `needs`.")
    return (
        f"template <{call.named_types}{call.types}>\nstatic {on_one_line(needs[1])} {call.name}({call.parameters});\n"
    )


def can_serve(calls: list[Call]) -> str:
    declarations = [needs_declaration(call) for call in calls]
    traits = []
    for call in {call.name: call for call in calls}.values():
        template = f"template <{call.named_types.rstrip(', ')}>\n" if call.named_types else ""
        declarations.append(f"{template}static std::false_type {call.name}(...);\n")
        traits.append(
            f"/// Whether `{call.name}` serves arguments of these types, given without the storage and the stream.\n"
            f"template <{call.named_types}class... Arguments>\nstatic constexpr bool {call.name} = "
            f"decltype(needs_of::{call.name}{named_arguments(call)}(std::declval<Arguments&>()...))::value;\n"
        )
    return (
        "private:\n/// Overload resolution picks the needs of a call. Arguments that fit no overload meet none.\n"
        f"struct needs_of {{\n{''.join(declarations)}}};\n\n"
        "public:\n/// Has a `bool` for each call, which says whether that call serves arguments of the given types.\n"
        "/// Where it is false, the call does not compile.\n"
        "struct can_serve {\n" + "\n".join(traits) + "};\n"
    )


def forms_of(name: str, members: str, header: str) -> str:
    calls = [parse_call(match) for match in CALL.finditer(members)]
    if len(calls) != members.count("CUB_EXT_ABI_TAG"):
        sys.exit(f"A call of {name} has no comment, or is not laid out as the others are.")
    heading = (
        f"// The other forms of the calls of `{name}`, and its `can_serve`.\n"
        f"// Do not edit this file: edit {header}, and run tools/call_forms.py.\n"
    )
    return "\n".join([heading, *(form for call in calls for form in other_forms(call)), can_serve(calls)])


def formatted(members: str) -> str:
    """Formats the members of a class, with the indentation that they have inside it."""
    command = ["clang-format-22", f"--assume-filename={DEVICE / 'forms.cuh'}"]
    done = subprocess.run(command, input=f"struct whole {{\n{members}}};\n", text=True, capture_output=True, check=True)
    return "".join(done.stdout.splitlines(keepends=True)[1:-1])


def without_layout(text: str) -> str:
    return re.sub(r"\s|//+", "", text)


def main() -> None:
    only_checks = sys.argv[1:] == ["--check"]
    stale = []
    for header in sorted(DEVICE.glob("device_*.cuh")):
        for name, members, file_name in CLASS.findall(header.read_text()):
            path = DEVICE / "forms" / file_name
            forms = forms_of(name, members, header.name)
            if path.exists() and without_layout(path.read_text()) == without_layout(forms):
                continue
            if only_checks:
                stale.append(file_name)
            else:
                path.write_text(formatted(forms))
    if stale:
        sys.exit(f"These forms differ from their headers, so run tools/call_forms.py: {', '.join(stale)}")


if __name__ == "__main__":
    main()
