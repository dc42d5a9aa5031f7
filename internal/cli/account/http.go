package account

import (
	"net/http"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsmiddleware "github.com/aws/aws-sdk-go-v2/aws/middleware"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/lambda"

	"github.com/nodetend/nodetend/internal/cloud"
)

// timeouts are longer than the functions', since a laptop may be far from the Region or behind a VPN.
var timeouts = cloud.Timeouts{Dial: 5 * time.Second, Handshake: 10 * time.Second, Attempt: 20 * time.Second}

// invokeTimeout is longer than the 90 seconds for which the drain function may run.
const invokeTimeout = 2 * time.Minute

// httpClient gives invocations, and no other calls, the time that the drain function may take.
type httpClient struct{ calls, invocations aws.HTTPClient }

func newHTTPClient(calls *awshttp.BuildableClient) httpClient {
	return httpClient{calls, calls.WithTimeout(invokeTimeout)}
}

// Do implements aws.HTTPClient.
func (c httpClient) Do(r *http.Request) (*http.Response, error) {
	if awsmiddleware.GetServiceID(r.Context()) == lambda.ServiceID {
		return c.invocations.Do(r)
	}
	return c.calls.Do(r)
}
