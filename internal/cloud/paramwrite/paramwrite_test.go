package paramwrite

import (
	"context"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/nodetend/nodetend/internal/sim/simtest"
)

func TestThreeWritesASecond(t *testing.T) {
	var now time.Duration
	c := &Client{sleep: func(_ context.Context, d time.Duration) error {
		now += d
		return nil
	}}
	var seconds []int
	for range 7 {
		if err := c.write(t.Context(), func() error { return nil }); err != nil {
			t.Fatal(err)
		}
		seconds = append(seconds, int(now.Seconds()))
	}
	if want := []int{0, 0, 0, 1, 1, 1, 2}; !slices.Equal(seconds, want) {
		t.Errorf("wrote in the seconds %v, want %v", seconds, want)
	}
}

func TestADeletedNameIsCreatedOnlyAfter30Seconds(t *testing.T) {
	accept := smithyhttp.ClientDoFunc(func(*http.Request) (*http.Response, error) { return httptest.NewRecorder().Result(), nil })
	for name, want := range map[string]time.Duration{"/paused": 30 * time.Second, "/other": 0} {
		var waited time.Duration
		c := New(aws.Config{Region: "eu-west-1", BaseEndpoint: new("http://127.0.0.1"), HTTPClient: accept},
			func(_ context.Context, d time.Duration) error {
				waited += d
				return nil
			})
		_, err := c.Delete(t.Context(), "/paused")
		simtest.Must(t, err)
		for range 2 {
			_, err = c.Put(t.Context(), name, "on")
			simtest.Must(t, err)
		}
		simtest.Equal(t, "the wait for "+name, waited, want)
	}
}
