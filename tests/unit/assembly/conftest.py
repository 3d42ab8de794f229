from dataclasses import replace
from pathlib import Path
from textwrap import dedent

import pytest

from overcloudctl.assembly import assemble, choose_inputs, validate
from overcloudctl.errors import InputError
from overcloudctl.model.bundle import InputOptions

SMALL_SET = {
    "set/overcloud.yaml": """\
        heat_template_version: rocky
        parameters:
          ComputeCount: {type: number, default: 1}
          Flavor: {type: string, default: small}
          Services: {type: comma_delimited_list, default: [OS::TripleO::Services::Ntp]}
        resources:
          Compute:
            type: OS::Heat::ResourceGroup
            properties:
              count: {get_param: ComputeCount}
              resource_def:
                type: OS::TripleO::Compute
                properties:
                  NodeFlavor: {get_param: Flavor}
          Chain:
            type: OS::Heat::ResourceChain
            properties:
              resources: {get_param: Services}
              resource_properties:
                DefaultPasswords: {get_attr: [Compute, passwords]}
        """,
    "set/overcloud-resource-registry.yaml": """\
        resource_registry:
          OS::TripleO::Compute: nodes/compute.yaml
          OS::TripleO::NodeUserData: OS::Heat::None
          OS::TripleO::Services::Ntp: services/ntp.yaml
          OS::TripleO::Services::Swift: services/swift.yaml
        """,
    "set/nodes/compute.yaml": """\
        heat_template_version: rocky
        parameters:
          NodeFlavor:
            type: string
            constraints: [{custom_constraint: nova.flavor}, {length: {max: 8}}]
          Label: {type: string, default: ''}
          Debug: {type: boolean, default: false}
          ExtraConfig: {type: json, default: {}}
        resources:
          UserData: {type: OS::TripleO::NodeUserData}
        """,
    "set/services/ntp.yaml": """\
        heat_template_version: rocky
        parameters:
          DefaultPasswords: {type: json, hidden: true}
          NtpServer: {type: comma_delimited_list, default: []}
        """,
    "set/services/swift.yaml": """\
        heat_template_version: rocky
        parameters:
          DefaultPasswords: {type: json, hidden: true}
          SwiftZone: {type: string}
        """,
}


class Site:
    """A working directory with a small template set in ``set``."""

    def write(self, files):
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(
                content if isinstance(content, bytes) else dedent(content).encode()
            )

    def bundle(self, *environments, **keywords):
        """Assemble with an environment file for each text: 1.yaml, 2.yaml and so on."""
        files = {f"{number}.yaml": text for number, text in enumerate(environments, 1)}
        self.write(files)
        options = InputOptions(templates=Path("set"), environment_files=tuple(map(Path, files)))
        return assemble(choose_inputs(options, None), **keywords)

    def values(self, *environments):
        return self.bundle(*environments).definition.environment.values

    def refusal(self, *environments, **keywords):
        with pytest.raises(InputError) as caught:
            self.bundle(*environments, **keywords)
        return str(caught.value)

    def problems(self, *environments, **flags):
        bundle = self.bundle(*environments, values=flags)
        environment = bundle.definition.environment
        final = replace(environment, parameter_defaults=environment.parameter_defaults | flags)
        found = [*bundle.warnings, *validate(bundle, replace(bundle.definition, environment=final))]
        return [f"warning: {problem}" if problem.warning else str(problem) for problem in found]

    def first_boot(self, body):
        """An environment that gives each node the template first.yaml, with this body."""
        self.write({"first.yaml": "heat_template_version: rocky\n" + dedent(body)})
        return "resource_registry: {OS::TripleO::NodeUserData: first.yaml}"


@pytest.fixture
def site(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.delenv("TRIPLEO_ENVIRONMENT_DIRECTORY", raising=False)
    site = Site()
    site.write(SMALL_SET)
    return site
