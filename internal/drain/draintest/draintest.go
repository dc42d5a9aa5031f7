// Package draintest plays the little of AWS that the drain function calls, for tests
// whose subject is Kubernetes.
package draintest

import (
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"testing"
)

// ASG names the one Auto Scaling group that exists.
const ASG = "eks-web"

// Account is the cluster "prod", and the lease of each of its groups.
type Account struct {
	Endpoint               string
	CA                     []byte
	Private, ConfigMapOnly bool
	// Holder has the lease; nobody does if it is empty.
	Holder string
}

// Behind gives an account whose cluster is a TLS test server.
func Behind(api *httptest.Server, holder string) Account {
	ca := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: api.Certificate().Raw})
	return Account{Endpoint: api.URL, CA: ca, Holder: holder}
}

// Serve answers on loopback until the test ends, and returns the endpoint for the SDK.
func (a Account) Serve(tb testing.TB) string {
	mode := "API"
	if a.ConfigMapOnly {
		mode = "CONFIG_MAP"
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /clusters/prod", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"cluster": {"endpoint": %q, "certificateAuthority": {"data": %q},
			"resourcesVpcConfig": {"endpointPublicAccess": %t}, "accessConfig": {"authenticationMode": %q}}}`,
			a.Endpoint, base64.StdEncoding.EncodeToString(a.CA), !a.Private, mode)
	})
	mux.HandleFunc("GET /clusters/", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Amzn-Errortype", "ResourceNotFoundException")
		http.Error(w, `{"message": "No cluster found"}`, http.StatusNotFound)
	})
	mux.HandleFunc("POST /{$}", func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("X-Amz-Target") != "DynamoDB_20120810.GetItem":
			fmt.Fprint(w, `<DescribeAutoScalingGroupsResponse><DescribeAutoScalingGroupsResult><AutoScalingGroups>
				<member><AutoScalingGroupName>`+ASG+`</AutoScalingGroupName></member>
				</AutoScalingGroups></DescribeAutoScalingGroupsResult></DescribeAutoScalingGroupsResponse>`)
		case a.Holder == "":
			fmt.Fprint(w, `{}`)
		default:
			fmt.Fprint(w, `{"Item": {"holder": {"S": `+strconv.Quote(a.Holder)+`}}}`)
		}
	})
	server := httptest.NewServer(mux)
	tb.Cleanup(server.Close)
	return server.URL
}
