package eks

import (
	"errors"
	"time"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

// trail sends the CloudTrail event for an update call, accepted or refused. No
// real recording is known; the cluster is under "name", as in other EKS calls.
func (g *Nodegroup) trail(operation, token string, u *Update, err error) {
	s := g.service
	if !s.options.CloudTrail {
		return
	}
	detail := object{
		"eventSource":       "eks.amazonaws.com",
		"eventName":         operation,
		"eventTime":         s.engine.Now().Format(time.RFC3339),
		"awsRegion":         s.network.Home.Region,
		"readOnly":          false,
		"requestParameters": object{"name": g.Cluster.Name, "nodegroupName": g.Name, "clientRequestToken": token},
		"responseElements":  nil,
	}
	if refusal, ok := errors.AsType[*wire.Error](err); ok {
		detail["errorCode"], detail["errorMessage"] = refusal.Code, refusal.Message
	} else {
		detail["responseElements"] = u.json()
	}
	s.emit(wire.Event{Source: "aws.eks", DetailType: "AWS API Call via CloudTrail", Detail: detail})
}
