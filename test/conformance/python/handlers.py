"""Print what CloudFormation's own schemas say that it calls to deploy a template.

The argument is the template. The answer has, for each type of resource that the SAM
transform makes, each action and whether IAM can limit it to a resource.
"""

import json
import sys
from importlib.resources import files

from cfnlint.schema import PROVIDER_SCHEMA_MANAGER
from samcli.yamlhelper import parse_yaml_file

from roles import transform

POLICIES = files("cfnlint.data.AdditionalSpecs") / "Policies.json"
SERVICES = json.loads(POLICIES.read_bytes())


def takes_resource(action: str) -> bool:
    """Tell whether a policy can name a resource for the action."""
    service, name = action.lower().split(":")
    known = SERVICES.get(service, {}).get("Actions", {})
    return bool(known.get(name, {}).get("Resources"))


def actions(kind: str) -> dict[str, bool]:
    """Return those of every handler that a stack's life uses."""
    schema = PROVIDER_SCHEMA_MANAGER.get_resource_schema("us-east-1", kind).schema
    return {
        action: takes_resource(action)
        for name, handler in schema["handlers"].items()
        if name != "list"
        for action in handler["permissions"]
    }


if __name__ == "__main__":
    resources = transform(parse_yaml_file(sys.argv[1]))["Resources"].values()
    json.dump({r["Type"]: actions(r["Type"]) for r in resources}, sys.stdout)
