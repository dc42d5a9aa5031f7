package serve

import (
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/world"
)

func TestTheAccessKeyChoosesTheSite(t *testing.T) {
	server := must(New(must(scenario.Read(strings.NewReader(`
sites: {test: {groups: {a/b: {size: 0/0/1}}}, live: {groups: {a/b: {size: 0/0/1}}}}
steps: [{at: 0s, site: live, hub: unreachable}]`))), world.Options{}))
	defer server.Close()
	endpoint := httptest.NewServer(server)
	defer endpoint.Close()
	for key, want := range map[string]string{"test": "111122223333 ", "other": "111122223333 ", "live": "111122223334 ServiceUnavailable"} {
		cfg := aws.Config{
			Region: "us-west-2", BaseEndpoint: &endpoint.URL, RetryMaxAttempts: 1,
			Credentials: credentials.NewStaticCredentialsProvider(key, "b", ""),
		}
		account := must(sts.NewFromConfig(cfg).GetCallerIdentity(t.Context(), nil)).Account
		_, err := dynamodb.NewFromConfig(cfg).Scan(t.Context(), &dynamodb.ScanInput{TableName: new(server.world.Hub.ARN())})
		simtest.Equal(t, "the account and the hub's answer for "+key, *account+" "+simtest.Code(err), want)
	}
}
