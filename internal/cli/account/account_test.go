package account

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-sdk-go-v2/credentials/ec2rolecreds"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
)

func TestSilentMetadataServiceIsGivenUpOn(t *testing.T) {
	var asked atomic.Int32
	silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		asked.Add(1)
		<-r.Context().Done()
	}))
	defer silent.Close()
	options := quickIMDS()
	options.Endpoint, options.ClientEnableState = silent.URL, imds.ClientEnabled

	_, err := ec2rolecreds.New(func(o *ec2rolecreds.Options) { o.Client = imds.New(options) }).Retrieve(t.Context())
	// Once for a token, and once without.
	if err == nil || asked.Load() > 2 {
		t.Errorf("asked %d times and got %v, want an error after at most 2", asked.Load(), err)
	}
}
