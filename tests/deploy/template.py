"""A CloudFormation template, resolved for a set of parameters as a deployment would resolve it."""

import re
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]
_NO_VALUE = object()
_PSEUDO = {
    "AWS::AccountId": "123456789012",
    "AWS::NoValue": _NO_VALUE,
    "AWS::Partition": "aws",
    "AWS::Region": "us-east-1",
    "AWS::StackName": "site",
}


class _Loader(yaml.CSafeLoader):
    def intrinsic(self, name, node):
        if isinstance(node, yaml.ScalarNode):
            return {f"!{name}": node.value}
        return {f"!{name}": self.construct_sequence(node, deep=True)}


_Loader.add_multi_constructor("!", _Loader.intrinsic)


class Template:
    """`known` gives resources their ids and attributes. Any other resolves to `<its name>`."""

    def __init__(self, file="template.yaml", known=None, **parameters):
        self.raw = yaml.load((ROOT / file).read_text(), _Loader)
        declared = self.raw["Parameters"]
        assert parameters.keys() <= declared.keys()
        defaults = {name: each["Default"] for name, each in declared.items() if "Default" in each}
        self._names = _PSEUDO | defaults | parameters | (known or {})

    def properties(self, name):
        return self.resolved(self.raw["Resources"][name]["Properties"])

    def function(self, name):
        shared = self.resolved(self.raw["Globals"]["Function"])
        own = self.properties(name)
        variables = shared["Environment"]["Variables"] | own.get("Environment", {}).get("Variables", {})
        return shared | own | {"Environment": {name: str(value) for name, value in variables.items()}}

    def statements(self, function):
        role = self.properties(self.properties(function)["Role"].strip("<>").removesuffix(".Arn"))
        shared = [self.properties(name.strip("<>")) for name in role.get("ManagedPolicyArns", ())]
        return [
            each for policy in role["Policies"] + shared for each in policy["PolicyDocument"]["Statement"]
        ]

    def broken_rules(self):
        """What CloudFormation would say before it created anything."""
        broken = []
        for rule in self.resolved(self.raw["Rules"]).values():
            if rule["RuleCondition"]:
                broken += [each["AssertDescription"] for each in rule["Assertions"] if not each["Assert"]]
        return broken

    def outputs(self):
        return {
            name: self.resolved(output["Value"])
            for name, output in self.raw["Outputs"].items()
            if "Condition" not in output or self.resolved({"!Condition": output["Condition"]})
        }

    def resolved(self, node):
        if isinstance(node, list):
            return [each for each in map(self.resolved, node) if each is not _NO_VALUE]
        if not isinstance(node, dict):
            return node
        if any(key.startswith("!") for key in node):
            return self._call(*next(iter(node.items())))
        values = {key: self.resolved(value) for key, value in node.items()}
        return {key: value for key, value in values.items() if value is not _NO_VALUE}

    def _call(self, function, argument):
        if function == "!If":
            return self.resolved(argument[1 if self._call("!Condition", argument[0]) else 2])
        given = self.resolved(argument)
        return {
            "!Ref": lambda: self._named(given),
            "!GetAtt": lambda: self._named(given),
            "!Sub": lambda: self._substituted(*(given if isinstance(given, list) else [given, {}])),
            "!Condition": lambda: self.resolved(self.raw["Conditions"][given]),
            "!Equals": lambda: str(given[0]) == str(given[1]),
            "!Contains": lambda: given[1] in given[0],
            "!Not": lambda: not given[0],
            "!And": lambda: all(given),
            "!Or": lambda: any(given),
            "!Split": lambda: given[1].split(given[0]),
            "!Select": lambda: given[1][given[0]],
            "!FindInMap": lambda: self.raw["Mappings"][given[0]][given[1]][given[2]],
        }[function]()

    def _named(self, name):
        return self._names.get(name, f"<{name}>")

    def _substituted(self, text, own):
        return re.sub(r"\$\{(.+?)\}", lambda found: str(own.get(found[1], self._named(found[1]))), text)
