package handler

import (
	"errors"
	"os"
	"regexp"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"

	"github.com/nodetend/nodetend/internal/cloud"
)

func TestACallWithNoRouteEndsBeforeItsFunction(t *testing.T) {
	t.Setenv("AWS_CONFIG_FILE", os.DevNull)
	t.Setenv("AWS_PROFILE", "")
	t.Setenv("AWS_DEFAULTS_MODE", "legacy")
	cfg, loadErr := loadConfig()
	template, readErr := os.ReadFile("../../template.yaml")
	if err := errors.Join(loadErr, readErr); err != nil {
		t.Fatal(err)
	}
	limit, err := time.ParseDuration(string(regexp.MustCompile(`(?s)\nGlobals:.*?\bTimeout: (\d+)`).FindSubmatch(template)[1]) + "s")
	if err != nil {
		t.Fatal(err)
	}

	client := cfg.HTTPClient.(*awshttp.BuildableClient)
	dial, handshake := client.GetDialer().Timeout, client.GetTransport().TLSHandshakeTimeout
	if client.GetTimeout() <= dial+handshake {
		t.Errorf("an attempt gets %v, want more than the %v in which to connect", client.GetTimeout(), dial+handshake)
	}
	longest := cloud.Attempts * max(dial, handshake)
	for attempt := 1; attempt < cloud.Attempts; attempt++ {
		longest += min(time.Second<<attempt, retry.DefaultMaxBackoff)
	}
	if longest >= limit {
		t.Errorf("the attempts and the waits between them may take %v, want less than the function's %v", longest, limit)
	}
}
