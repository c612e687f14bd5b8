"""Findings as CI services read them: SARIF, JUnit XML, and GitHub's workflow commands."""

import json
import re
from collections.abc import Iterator
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from logosdb.audit.checks import ABOUT
from logosdb.audit.result import AuditedSite
from logosdb.portable_urls import portable
from logosdb.urls import Scope
from logosdb_schema.findings import Finding

_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_GITHUB_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}


def _message(finding: Finding) -> str:
    others = len(finding["pages"]) - 1
    text = f"{finding['target']}: " * bool(finding["target"]) + finding["detail"]
    text += f" (on {finding['page']}" + f" and {others:,} more" * bool(others) + ")"
    return _CONTROLS.sub("\ufffd", text)


def sarif(sites: list[AuditedSite]) -> str:
    checks = list(dict.fromkeys(check for site in sites for check in site.checks))
    rules = [
        {
            "id": check,
            "shortDescription": {"text": ABOUT[check].heading},
            "fullDescription": {"text": ABOUT[check].meaning},
            "defaultConfiguration": {"level": ABOUT[check].severity},
        }
        for check in checks
    ]
    run = {
        "tool": {"driver": {"name": "logosdb", "version": version("logosdb"), "rules": rules}},
        "results": [_result(it, Scope(site.site.scope)) for site in sites for it in site.findings],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2)


def _result(finding: Finding, scope: Scope) -> dict[str, Any]:
    if (file := finding["file"]) is None:
        address, mark, route = finding["page"].partition("#")
        uri = mark.join(quote(it, safe="%/:?=&;,+@!$'()*") for it in (address, route))
    else:
        uri = Path(file).as_uri() if Path(file).is_absolute() else quote(file, errors="replace")
    place: dict[str, Any] = {"artifactLocation": {"uri": uri}}
    if finding["line"]:
        place["region"] = {"startLine": finding["line"]}
    names = [finding["check"], *(portable(finding[key] or "", scope) for key in ("page", "target"))]
    return {
        "ruleId": finding["check"],
        "level": finding["severity"],
        "message": {"text": _message(finding)},
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {"finding/v1": sha256(json.dumps(names).encode()).hexdigest()},
    }


def junit(sites: list[AuditedSite]) -> str:
    """A case for each finding, and one that passes for each check without any."""
    top = Element("testsuites", name="logosdb audit")
    for site in sites:
        suite = SubElement(top, "testsuite", name=_CONTROLS.sub("\ufffd", site.site.name))
        for finding in site.findings:
            name = _CONTROLS.sub("\ufffd", f"{finding['path']} {finding['target'] or ''}".strip())
            case = SubElement(suite, "testcase", classname=finding["check"], name=name)
            for key in ("file", "line"):
                if finding[key]:
                    case.set(key, _CONTROLS.sub("\ufffd", str(finding[key])))
            if finding["severity"] == "note":
                SubElement(case, "skipped", message=_message(finding))
            else:
                failure = SubElement(case, "failure", type=finding["severity"])
                failure.set("message", _message(finding))
                failure.text = _message(finding)
        found = {finding["check"] for finding in [*site.findings, *site.notes]}
        for check in site.checks:
            if check not in found and check != "not-judged":
                SubElement(suite, "testcase", classname=check, name=ABOUT[check].heading)
    for element in [top, *top]:
        for name, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            element.set(name, str(len(element.findall(f".//{tag}"))))
    indent(top)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(top, encoding="unicode")


def github(sites: list[AuditedSite]) -> Iterator[str]:
    for finding in (finding for site in sites for finding in site.findings):
        line = finding["file"] and finding["line"]
        named = {"file": finding["file"], "line": line, "title": finding["check"]}
        settings = ",".join(
            f"{name}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}"
            for name, value in named.items()
            if value
        )
        yield f"::{_GITHUB_LEVELS[finding['severity']]} {settings}::{_escaped(_message(finding))}"


def _escaped(text: str) -> str:
    text = _CONTROLS.sub("\ufffd", text)
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
