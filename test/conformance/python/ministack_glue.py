"""Run ministack with the two things that its Parameter Store lacks.

It gains change events, and the public parameters in PUBLIC_PARAMETERS, a JSON
object of names and values.
"""

import json
import os
from collections.abc import Callable
from typing import Any

from ministack import app
from ministack.services import eventbridge, ssm

Response = tuple[int, dict[str, str], bytes]

store: Callable[[dict[str, Any]], Response] = ssm._put_parameter


def put_parameter(request: dict[str, Any]) -> Response:
    """Store a parameter, and announce it as ministack's other services do."""
    status, headers, body = store(request)
    if status == 200:
        operation = "Create" if json.loads(body)["Version"] == 1 else "Update"
        entry = {
            "Source": "aws.ssm",
            "DetailType": "Parameter Store Change",
            "Detail": json.dumps({"operation": operation, "name": request["Name"]}),
        }
        eventbridge._put_events({"Entries": [entry]}, allow_aws_source=True)
    return status, headers, body


if __name__ == "__main__":
    vars(ssm)["_put_parameter"] = put_parameter
    ssm._PUBLIC_AMI_PARAMETERS.update(json.loads(os.environ["PUBLIC_PARAMETERS"]))
    app.main()
