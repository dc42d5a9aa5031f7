//go:build conformance

// Package emulators_test deploys the release archive to ministack and moto, and uses it as a person would.
// It uses nothing of the simulator. The glue that the emulators need is in ../python.
package emulators_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	"github.com/aws/aws-sdk-go-v2/service/sfn"
	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"github.com/nodetend/nodetend/test/conformance/shell"
)

const (
	kubernetes = "1.33"
	oldRelease = "1.33.8-20260115"
	newRelease = "1.33.8-20260304"

	// stackRelease is nodetend's own.
	stackRelease = "v1.2.0"

	releaseParameter = "/aws/service/eks/optimized-ami/" + kubernetes + "/amazon-linux-2023/x86_64/standard/recommended/release_version"
)

// An account is the two emulators, with the stack deployed.
type account struct {
	ministack, moto string
	// endpoints are the variables that send EKS, Auto Scaling and EC2 to moto.
	endpoints []string

	autoscaling *autoscaling.Client
	ec2         *ec2.Client
	eks         *eks.Client
	events      *eventbridge.Client
	sfn         *sfn.Client
	sqs         *sqs.Client

	mu sync.Mutex
	// calls are the Auto Scaling and EC2 requests that the functions and the command line have made.
	calls []url.Values
}

func deploy(t *testing.T) *account {
	t.Helper()
	python, glue := shell.Tool(t, "emulators/bin/python"), filepath.Join(shell.Root(t), "test/conformance/python")
	moto, port := shell.FreeAddress(t)
	shell.New(t, "").Serve(moto, python, filepath.Join(glue, "moto_glue.py"), port)

	ministack, port := shell.FreeAddress(t)
	a := &account{
		ministack: ministack, moto: moto,
		autoscaling: autoscaling.NewFromConfig(config(moto)), ec2: ec2.NewFromConfig(config(moto)), eks: eks.NewFromConfig(config(moto)),
		events: eventbridge.NewFromConfig(config(ministack)), sfn: sfn.NewFromConfig(config(ministack)),
		sqs: sqs.NewFromConfig(config(ministack)),
	}
	recorder := httptest.NewServer(a.recordCalls(moto))
	t.Cleanup(recorder.Close)
	for _, service := range []string{"EKS", "AUTO_SCALING", "EC2"} {
		a.endpoints = append(a.endpoints, "AWS_ENDPOINT_URL_"+service+"="+recorder.URL)
	}

	// ministack's functions inherit its environment.
	public, err := json.Marshal(map[string]string{releaseParameter: newRelease})
	check(t, err)
	a.shell(t).ForMinistack(port).With("PUBLIC_PARAMETERS="+string(public)).Serve(ministack, python, filepath.Join(glue, "ministack_glue.py"))

	// The folder is outside the checkout, and the PATH has no Go, no make and nothing else.
	folder := shell.Unpack(t, shell.Archive(t, stackRelease, shell.ForThisMachine))
	shell.New(t, ministack).ForSAM().In(folder).With("PATH="+t.TempDir()).SAM("deploy", "--no-confirm-changeset")
	return a
}

func (a *account) shell(t *testing.T) shell.Shell {
	t.Helper()
	return shell.New(t, a.ministack).With(a.endpoints...)
}

func config(address string) aws.Config {
	return aws.Config{
		Region: shell.Region, BaseEndpoint: new("http://" + address),
		Credentials: credentials.NewStaticCredentialsProvider("test", "test", ""),
	}
}

func (a *account) recordCalls(moto string) http.Handler {
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: moto})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		if call, err := url.ParseQuery(string(body)); err == nil && call.Has("Action") {
			a.mu.Lock()
			a.calls = append(a.calls, call)
			a.mu.Unlock()
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		proxy.ServeHTTP(w, r)
	})
}

func (a *account) recordedCalls() []url.Values {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.calls)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
