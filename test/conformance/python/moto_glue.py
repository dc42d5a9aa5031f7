"""Run moto on a loopback port, with the parts of EKS that it lacks.

The routes here are EKS's updates, and one that gives a cluster an API server.
Every other request goes to moto unchanged.
"""

import sys
import time
import uuid
from collections import defaultdict
from typing import Any

from flask import Flask, request
from flask.typing import ResponseReturnValue
from moto.autoscaling.models import (
    FakeAutoScalingGroup,
    InstanceState,
    autoscaling_backends,
)
from moto.core.models import DEFAULT_ACCOUNT_ID
from moto.eks.models import Nodegroup, eks_backends
from moto.moto_server.werkzeug_app import (
    DomainDispatcherApplication,
    create_backend_app,
)

Json = dict[str, Any]

NODEGROUP = "/clusters/<cluster>/node-groups/<name>"

app = Flask(__name__)
moto = DomainDispatcherApplication(create_backend_app)
eks = eks_backends[DEFAULT_ACCOUNT_ID]["us-east-1"]
autoscaling = autoscaling_backends[DEFAULT_ACCOUNT_ID]["us-east-1"]

# The updates of each node group or cluster, by their ids.
updates: dict[str, dict[str, Json]] = defaultdict(dict)
# Each running version update, with its node group and the desired size that ends it.
rolls: list[tuple[Json, Nodegroup, int]] = []


def asg_of(group: Nodegroup) -> FakeAutoScalingGroup:
    resources: Json = group.resources
    return autoscaling.autoscaling_groups[resources["autoScalingGroups"][0]["name"]]


def record(name: str, kind: str, status: str, values: Json) -> Json:
    params = [
        {"type": k[0].upper() + k[1:], "value": str(v)} for k, v in values.items()
    ]
    update: Json = {"id": str(uuid.uuid4()), "createdAt": time.time()}
    update |= {"type": kind, "status": status, "params": params}
    updates[name][update["id"]] = update
    return update


@app.post(NODEGROUP + "/update-config")
def update_config(cluster: str, name: str) -> ResponseReturnValue:
    """Refuse sizes that are out of order, and pass the others on to the ASG."""
    asg = asg_of(eks.describe_nodegroup(cluster, name))
    body = request.get_json()
    sizes, pace = body.get("scalingConfig", {}), body.get("updateConfig", {})
    low = sizes.get("minSize", asg.min_size)
    desired = sizes.get("desiredSize", asg.desired_capacity)
    high = sizes.get("maxSize", asg.max_size)
    if not low <= desired <= high:
        refusal = {"message": f"The sizes {low}/{desired}/{high} are out of order"}
        return refusal, 400, {"X-Amzn-ErrorType": "InvalidParameterException"}

    eks.update_nodegroup_config(cluster, name, scaling_config=sizes, update_config=pace)
    asg.min_size, asg.max_size = low, high
    asg.set_desired_capacity(desired)
    return {"update": record(name, "ConfigUpdate", "Successful", sizes | pace)}


@app.post(NODEGROUP + "/update-version")
def update_version(cluster: str, name: str) -> ResponseReturnValue:
    """Add two nodes for each zone, unless it is empty, and replace the old at once."""
    group = eks.describe_nodegroup(cluster, name)
    asg, release = asg_of(group), request.get_json()["releaseVersion"]
    assert asg.ec2_launch_template and asg.max_size
    desired = asg.desired_capacity or 0
    surge = 2 * len(asg.availability_zones) if desired else 0
    old = [state.instance_id for state in asg.instance_states]

    template = asg.ec2_launch_template
    version = template.create_version(template.latest_version().data, release).number
    asg.launch_template_version = asg.provided_launch_template_version = str(version)
    asg.max_size += surge
    asg.set_desired_capacity(desired + surge)
    for instance in old:
        autoscaling.terminate_instance(instance, should_decrement=False)

    group.status = "UPDATING"
    update = record(name, "VersionUpdate", "InProgress", {"releaseVersion": release})
    rolls.append((update, group, desired))
    return {"update": update}


@app.before_request
def scale_in() -> None:
    """AWS scales in when protection is lifted, and moto only on a write of desired."""
    for asg in autoscaling.autoscaling_groups.values():
        asg.set_desired_capacity(asg.desired_capacity)


@app.before_request
def end_rolls() -> None:
    """End each update whose desired is back. Nothing here lowers it."""
    for update, group, desired in rolls:
        asg = asg_of(group)
        if update["status"] == "InProgress" and asg.desired_capacity == desired:
            update["status"], group.status = "Successful", "ACTIVE"
            group.release_version = update["params"][0]["value"]


@app.post("/clusters/<cluster>/updates")
def update_cluster_version(cluster: str) -> ResponseReturnValue:
    """Upgrade the control plane at once."""
    version = eks.describe_cluster(cluster).version = request.get_json()["version"]
    return {
        "update": record(cluster, "VersionUpdate", "Successful", {"version": version})
    }


@app.put("/clusters/<cluster>/endpoint")
def set_endpoint(cluster: str) -> ResponseReturnValue:
    """Name the test's API server in place of the one that moto makes up."""
    found, body = eks.describe_cluster(cluster), request.get_json()
    found.endpoint, found.certificate_authority = body["url"], {"data": body["ca"]}
    return {}


@app.get("/clusters/<cluster>/updates")
def list_updates(cluster: str) -> ResponseReturnValue:
    return {"updateIds": list(updates[request.args["nodegroupName"]])}


@app.get("/clusters/<cluster>/updates/<update>")
def describe_update(cluster: str, update: str) -> ResponseReturnValue:
    return {"update": updates[request.args.get("nodegroupName", cluster)][update]}


@app.errorhandler(404)
def ask_moto(_: Exception) -> Any:
    return moto


def launched_from(state: InstanceState) -> Json:
    """Keep the version that an instance was first seen with. moto gives the default."""
    current = dict(state.auto_scaling_group.launch_template)
    kept: Json = vars(state).setdefault("launched_from", current)
    return kept


if __name__ == "__main__":
    InstanceState.launch_template = property(launched_from)  # type: ignore[assignment]
    # moto's models have no locks, so requests take turns.
    app.run("127.0.0.1", int(sys.argv[1]), threaded=False)
