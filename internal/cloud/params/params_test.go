package params_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ssm"
	"github.com/aws/aws-sdk-go-v2/service/ssm/types"

	"github.com/nodetend/nodetend/internal/cloud/params"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	simssm "github.com/nodetend/nodetend/internal/sim/ssm"
	"github.com/nodetend/nodetend/internal/sim/wire"
	"github.com/nodetend/nodetend/test/conformance/account"
)

func put(t *testing.T, a account.Account, name, value string, kind types.ParameterType) {
	t.Helper()
	in := &ssm.PutParameterInput{Name: &name, Value: &value, Type: kind, Overwrite: new(true)}
	_, err := ssm.NewFromConfig(a.AWS).PutParameter(t.Context(), in)
	simtest.Must(t, err)
}

func names(parameters []settings.Parameter) []string {
	var all []string
	for _, p := range parameters {
		all = append(all, p.Name)
	}
	slices.Sort(all)
	return all
}

func TestUnderReadsEveryPageAndNoNeighbour(t *testing.T) {
	a := account.New(t)
	var want []string
	for i := range 25 { // a page holds ten
		want = append(want, fmt.Sprintf("%s/prod/group-%02d/min", a.Root, i))
		put(t, a, want[i], "1", types.ParameterTypeString)
	}
	put(t, a, a.Root+"/prod-eu/web/min", "1", types.ParameterTypeString)

	got, err := params.New(a.AWS).Under(t.Context(), a.Root+"/prod")
	simtest.Must(t, err)
	simtest.Equal(t, "names", names(got), want)
}

func TestInReadsOneLevel(t *testing.T) {
	a := account.New(t)
	put(t, a, a.Root+"/prod/web/min", "1", types.ParameterTypeString)
	put(t, a, a.Root+"/prod/web/too/deep", "1", types.ParameterTypeString)

	for path, want := range map[string][]string{"/prod/web": {a.Root + "/prod/web/min"}, "/prod": nil, "/absent": nil} {
		got, err := params.New(a.AWS).In(t.Context(), a.Root+path)
		simtest.Must(t, err)
		simtest.Equal(t, "names in "+path, names(got), want)
	}
}

// Versions are how an edit is told from a repeat, and cleaning a value is the settings' job.
func TestAValueComesAsWrittenWithItsVersion(t *testing.T) {
	a := account.New(t)
	name := a.Root + "/desired"
	put(t, a, name, "\"5\" \n", types.ParameterTypeString)
	put(t, a, name, "\"5\" \n", types.ParameterTypeString)

	got, err := params.New(a.AWS).In(t.Context(), a.Root)
	simtest.Must(t, err)
	if len(got) != 1 || got[0].Modified.Before(simtest.Start) {
		t.Fatalf("got %+v; want one parameter, with its time", got)
	}
	simtest.Equal(t, "the parameter", got[0], settings.Parameter{Name: name, Value: "\"5\" \n", Version: 2, Modified: got[0].Modified.UTC()})
}

func TestASecretIsMarkedAndNotDecrypted(t *testing.T) {
	a := account.New(t)
	put(t, a, a.Root+"/min", "secret", types.ParameterTypeSecureString)

	got, err := params.New(a.AWS).In(t.Context(), a.Root)
	simtest.Must(t, err)
	if len(got) != 1 || !got[0].Secure || got[0].Value == "secret" {
		t.Errorf("got %+v", got)
	}
}

func TestAChannelWithNoPointerHasNoRelease(t *testing.T) {
	got, err := params.New(account.New(t).AWS).Recommended(t.Context(), release.Channel{AMIType: "AL2_x86_64", Kubernetes: "1.99"})
	simtest.Must(t, err)
	simtest.Equal(t, "the release", got, release.Release{})
}

// Only the simulator lets a test write AWS's public parameters.
func TestPointerReadsTheReleaseAndItsDate(t *testing.T) {
	network := wire.New(simtest.Engine(t))
	public := simssm.New(network, func(wire.Event) {})
	network.Register(public)
	client, channel := params.New(network.Config()), release.Channel{AMIType: "AL2023_x86_64_STANDARD", Kubernetes: "1.33"}
	published := simtest.Start.AddDate(0, 0, -3)

	public.Publish(channel.Parameter(), "1.33.8-20260227", published)
	got, err := client.Recommended(t.Context(), channel)
	simtest.Must(t, err)
	simtest.Equal(t, "the release", got, release.Release{Name: "1.33.8-20260227", Published: published})

	public.Publish(channel.Parameter(), "ami-0123", published)
	_, err = client.Recommended(t.Context(), channel)
	simtest.Mentions(t, err, `"ami-0123", which is not a release`)
}
