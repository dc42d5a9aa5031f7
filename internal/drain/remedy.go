package drain

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/nodetend/nodetend/internal/cloud/eks"
	"github.com/nodetend/nodetend/internal/cloud/kube"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

const (
	applyManifest = "apply the RBAC manifest kubernetes/rbac.yaml with nodetend connect"
	addEntry      = "give the function's role an access entry with nodetend connect"
	joinVPC       = "set the stack's VPC parameters, DrainSubnetIds and DrainSecurityGroupIds, to ones that reach the endpoint on port 443, " +
		"or choose a function that does with drain-via"
)

// accessRefusal turns an error that lasts until a person acts into a refusal that says what to do.
func accessRefusal(name string, cluster eks.Cluster, err error) (machine.Outcome, bool) {
	var cause machine.Cause
	var remedy string
	switch {
	case errors.Is(err, kube.ErrForbidden):
		remedy = applyManifest + " " + name
	case errors.Is(err, kube.ErrUnauthorized) && cluster.ConfigMapOnly:
		cause, remedy = machine.Unauthorized, "set the cluster's authentication mode to API_AND_CONFIG_MAP, then "+addEntry+" "+name
	case errors.Is(err, kube.ErrUnauthorized):
		cause, remedy = machine.Unauthorized, addEntry+" "+name
	case errors.Is(err, kube.ErrUnreachable) && cluster.Private:
		cause, remedy = machine.Unreachable, "its endpoint is private, so "+joinVPC
	case errors.Is(err, kube.ErrUnreachable):
		cause, remedy = machine.Unreachable, "if its endpoint admits only some addresses, "+joinVPC
	default:
		return machine.Outcome{}, false
	}
	refusal := refused("the drain function cannot work in the cluster %s (%s); %s", name, excerpt(err.Error()), remedy)
	refusal.Cause = cause
	return refusal, true
}

func refused(format string, args ...any) machine.Outcome {
	return machine.Outcome{Result: machine.Refused, Message: fmt.Sprintf(format, args...)}
}

// excerpt fits a server's words into a sentence: printable, on one line, and short.
func excerpt(words string) string {
	const longest = 400
	printable := strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, words)
	return clip(phrase.Clause(printable), longest)
}
