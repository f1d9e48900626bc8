#!/usr/bin/python3
"""Check the JSON answers that the tests recorded against the OpenAPI specification.

usage: validate_answers.py OPENAPI ANSWERS
"""

import json
import sys
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

import jsonschema
import yaml

PROBLEM = "application/problem+json"


def follow(specification: Any, node: Any) -> Any:
    while "$ref" in node:
        steps = node["$ref"].split("/")[1:]
        node = specification
        for step in steps:
            node = node[step]
    return node


def schema_of(specification: Any, answer: Any) -> Any:
    """Raises KeyError if the specification does not foresee such an answer."""
    media_type = answer["type"].partition(";")[0]
    if (answer["status"] >= 400) != (media_type == PROBLEM):
        raise KeyError(media_type)
    if media_type == PROBLEM:  # nginx's own, and those for unknown paths, belong to no operation
        return specification["components"]["schemas"]["Problem"]
    path = urlsplit(answer["url"]).path.removeprefix(urlsplit(specification["servers"][0]["url"]).path.rstrip("/"))
    responses = specification["paths"][path][answer["method"].lower()]["responses"]
    response = {str(status): response for status, response in responses.items()}[str(answer["status"])]
    return follow(specification, response)["content"][media_type]["schema"]


def faults(specification: Any, answer: Any) -> Iterator[str]:
    try:
        schema = schema_of(specification, answer)
    except KeyError as missing:
        yield f"status {answer['status']} as {answer['type']} is not specified ({missing})"
        return
    if answer["status"] >= 400 and answer["body"].get("status") != answer["status"]:
        yield f"the problem does not have the status {answer['status']}"
    validator = jsonschema.Draft202012Validator({**schema, "components": specification["components"]})
    for error in validator.iter_errors(answer["body"]):
        yield f"{error.json_path}: {error.message[:200]}"


def main() -> int:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with open(sys.argv[1], encoding="utf-8") as file:
        specification = yaml.safe_load(file)
    found = 0
    with open(sys.argv[2], encoding="utf-8") as file:
        for answer in map(json.loads, file):
            for fault in faults(specification, answer):
                print(f"{answer['test']}: {answer['url'][:200]}: {fault}")
                found += 1
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
