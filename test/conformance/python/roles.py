"""Print the IAM roles that AWS's SAM transform makes of a template.

The argument is the template. Standard input has, as JSON, the values of its
parameters and of the resources that it refers to.
"""

import json
import sys
from typing import Any

from samcli.lib.intrinsic_resolver.intrinsic_property_resolver import IntrinsicResolver
from samcli.lib.intrinsic_resolver.intrinsics_symbol_table import IntrinsicsSymbolTable
from samcli.yamlhelper import parse_yaml_file
from samtranslator.parser.parser import Parser
from samtranslator.translator.translator import Translator

Json = dict[str, Any]

# The resolver makes None of AWS::NoValue, and then refuses None in an Fn::If.
NOTHING = "AWS::NoValue"


def transform(template: Json) -> Json:
    """Expand the template as if sam deploy had uploaded its files."""
    for resource in template["Resources"].values():
        properties = resource.get("Properties", {})
        for key in properties.keys() & {"CodeUri", "DefinitionUri"}:
            properties[key] = "s3://bucket/key"
    return Translator({}, Parser()).translate(template, {}, get_managed_policy_map=dict)


def roles(template: Json, symbols: Json) -> Json:
    """Return each role's managed policies and inline statements, by logical id."""
    table = IntrinsicsSymbolTable(template, {**symbols, NOTHING: NOTHING})
    resolver = IntrinsicResolver(template, table)

    def resolve(values: list[Any]) -> list[Any]:
        resolved = resolver.intrinsic_property_resolver(values, ignore_errors=False)
        return [value for value in resolved if value != NOTHING]

    found = {}
    for name, resource in template["Resources"].items():
        if resource["Type"] == "AWS::IAM::Role":
            role = resource["Properties"]
            policies = resolve(role.get("Policies", []))
            found[name] = {
                "managed": resolve(role.get("ManagedPolicyArns", [])),
                "statements": [
                    statement
                    for policy in policies
                    for statement in policy["PolicyDocument"]["Statement"]
                    if statement != NOTHING
                ],
            }
        elif resource["Type"].startswith("AWS::IAM::"):
            sys.exit(f"{name} grants rights outside a role, where they are not checked")
    return found


if __name__ == "__main__":
    expanded = transform(parse_yaml_file(sys.argv[1]))
    json.dump(roles(expanded, json.load(sys.stdin)), sys.stdout)
