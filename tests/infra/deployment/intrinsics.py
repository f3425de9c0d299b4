"""Works out a template's conditions and functions for given parameters, as CloudFormation would."""

import re
from dataclasses import dataclass

from backstory_local.template import ROOT, read_document

PSEUDO = {
    "AWS::StackName": "backstory",
    "AWS::StackId": "arn:aws:cloudformation:us-east-1:123456789012:stack/backstory/0000",
    "AWS::Partition": "aws",
    "AWS::Region": "us-east-1",
    "AWS::AccountId": "123456789012",
    "AWS::URLSuffix": "amazonaws.com",
    "AWS::NoValue": None,
}


@dataclass
class Stack:
    document: dict
    parameters: dict
    values: dict
    """What references to resources stand for. Any other stands for its own name."""

    def has(self, logical_id):
        condition = self.document["Resources"][logical_id].get("Condition")
        return condition is None or self.resolve({"Condition": condition})

    def properties(self, logical_id):
        assert self.has(logical_id), logical_id
        return self.resolve(self.document["Resources"][logical_id].get("Properties", {}))

    def nested(self, logical_id, document=None):
        found = self.properties(logical_id)
        return Stack(document or read_document(ROOT / found["TemplateURL"]), found["Parameters"], {})

    def resolve(self, value):
        match value:
            case list():
                return [item for item in map(self.resolve, value) if item is not None]
            case {"Ref": name} | {"Fn::GetAtt": name}:
                return self._reference(name)
            case {"Condition": str(name)}:
                return self.resolve(self.document["Conditions"][name])
            case {"Fn::If": [name, chosen, other]}:
                return self.resolve(chosen if self.resolve({"Condition": name}) else other)
            case {"Fn::Sub": str(text)}:
                return self.resolve({"Fn::Sub": [text, {}]})
            case {"Fn::Sub": [text, own]}:
                return re.sub(r"\$\{(.+?)\}", lambda found: self.resolve(own.get(found[1], {"Ref": found[1]})), text)
            case dict() if len(value) == 1 and (name := next(iter(value))) in _FUNCTIONS:
                return _FUNCTIONS[name](*self.resolve(value[name]))
            case dict():
                return {name: found for name, item in value.items() if (found := self.resolve(item)) is not None}
        return value

    def _reference(self, name):
        if name in PSEUDO:
            return PSEUDO[name]
        if declared := self.document["Parameters"].get(name):
            text = str(self.parameters[name] if name in self.parameters else declared["Default"])
            return text.split(",") if "List" in declared["Type"] else text
        assert self.has(name.partition(".")[0]), f"{name} is used where it does not exist"
        return self.values.get(name.removesuffix(".Arn"), name)


_FUNCTIONS = {
    "Fn::Equals": lambda one, other: str(one) == str(other),
    "Fn::Not": lambda value: not value,
    "Fn::And": lambda *values: all(values),
    "Fn::Or": lambda *values: any(values),
    "Fn::Split": lambda separator, text: text.split(separator),
    "Fn::Join": lambda separator, parts: separator.join(parts),
    "Fn::Select": lambda index, parts: parts[index],
}
