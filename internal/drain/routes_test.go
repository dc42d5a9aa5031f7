package drain

import (
	"errors"
	"net"
	"net/http"
	"strings"
	"testing"

	awsmiddleware "github.com/aws/aws-sdk-go-v2/aws/middleware"

	"github.com/nodetend/nodetend/internal/handler"
	"github.com/nodetend/nodetend/internal/model/machine"
)

// routes is a network that reaches every AWS service but one.
type routes struct{ missing string }

func (n routes) Do(r *http.Request) (*http.Response, error) {
	if awsmiddleware.GetServiceID(r.Context()) == n.missing {
		return nil, &net.OpError{Op: "dial", Net: "tcp", Err: errors.New("i/o timeout")}
	}
	return http.DefaultClient.Do(r)
}

func TestAMissingRouteInAVPCIsRefusedWithItsRemedy(t *testing.T) {
	for _, service := range []string{"DynamoDB", "Auto Scaling", "EKS"} {
		for _, p := range []machine.Payload{drainOf("i-a"), {Next: machine.Check}} {
			t.Run(service+" "+string(p.Next), func(t *testing.T) {
				c := newCluster()
				c.inVPC, c.noRouteTo, p.Order.Token = true, service, "token-1"
				c.addNode("a", false, "")
				outcome, failure := c.invoke(t, p)
				want := "no connection to the " + service + " API (dial tcp: i/o timeout); " +
					"in a VPC, the drain function needs a NAT gateway, or VPC endpoints"
				if outcome.Result != machine.Refused || !strings.HasPrefix(outcome.Message, want) {
					t.Errorf("got %s%s %q, want a refusal with %q", failure, outcome.Result, outcome.Message, want)
				}
				same(t, "the token", outcome.Token, "token-1")
				same(t, "the writes", c.writes, nil)
			})
		}
	}
}

func TestAFailedConnectionOutsideAVPCIsRetried(t *testing.T) {
	c := newCluster()
	c.noRouteTo = "DynamoDB"
	_, failure := c.invoke(t, drainOf("i-a"))
	same(t, "the failure", failure, handler.Transient)
}

func TestOtherErrorsInAVPCAreNotBlamedOnARoute(t *testing.T) {
	c := newCluster()
	c.inVPC, c.changed = true, "a"
	c.addNode("a", false, "")
	_, failure := c.invoke(t, drainOf("i-a"))
	same(t, "the failure", failure, handler.Transient)
}
