"""Print the resource policy of a template's table, as the SAM CLI resolves it.

The argument is the template. Standard input has, as JSON, the values of its
parameters.
"""

import json
import sys

from samcli.lib.intrinsic_resolver.intrinsic_property_resolver import IntrinsicResolver
from samcli.lib.intrinsic_resolver.intrinsics_symbol_table import IntrinsicsSymbolTable
from samcli.yamlhelper import parse_yaml_file

if __name__ == "__main__":
    template = parse_yaml_file(sys.argv[1])
    symbols = IntrinsicsSymbolTable(template, json.load(sys.stdin))
    resolver = IntrinsicResolver(template, symbols)
    table = template["Resources"]["Table"]["Properties"]
    policy = table["ResourcePolicy"]["PolicyDocument"]
    resolved = resolver.intrinsic_property_resolver(policy, ignore_errors=False)
    json.dump(resolved, sys.stdout)
