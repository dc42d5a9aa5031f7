package source_test

import (
	"strings"
	"testing"
	"time"

	ec2api "github.com/nodetend/nodetend/internal/cloud/ec2"
	"github.com/nodetend/nodetend/internal/cloud/params"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/observe/source"
	"github.com/nodetend/nodetend/internal/sim/ec2"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/ssm"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

const older, newer, arm = "ami-0000000a", "ami-0000000b", "ami-0000000c"

func setUp(t *testing.T) (source.Reader, *ec2.Service, *ssm.Service) {
	t.Helper()
	network := wire.New(simtest.Engine(t))
	images, parameters := ec2.New(network), ssm.New(network, func(wire.Event) {})
	network.Register(images, parameters)
	for n, id := range []string{older, newer, arm} {
		images.Images[id] = ec2.Image{
			Name: "node-1.33-" + id, State: ec2.Available, Architecture: []string{ec2.X86, ec2.X86, ec2.ARM}[n],
			Created: simtest.Start.Add(time.Duration(n-9) * time.Hour),
		}
	}
	return source.Reader{
		Params: params.New(network.Config()), EC2: ec2api.New(network.Config()),
		Rights: group.Rights{LaunchTemplates: true}, Now: network.Engine().Now,
	}, images, parameters
}

func channel(from release.Source) release.Channel {
	return release.Channel{AMIType: release.Custom, Kubernetes: "1.33", Architecture: ec2.X86, Source: from}
}

func TestRecommended(t *testing.T) {
	t.Parallel()
	reader, _, parameters := setUp(t)
	for name, value := range map[string]string{
		"/i/1.33/x86_64": older, "/i/typed": ` "AMI-0000000B"` + "\n", "/i/secret": "hunter2", "/i/arm": arm, "/i/gone": "ami-0000000f",
	} {
		simtest.Must(t, parameters.Put(name, value))
	}
	for from, want := range map[release.Source]struct{ id, trouble string }{
		"self/node-{kubernetes}-*":   {id: newer},
		"111122223333/node-*a":       {id: older},
		"ssm:/i/{kubernetes}/{arch}": {id: older},
		"ssm:/i/typed":               {id: newer},
		"999988887777/node-*":        {trouble: "no image matches 999988887777/node-*"},
		"self/node-*c":               {trouble: "the newest is " + arm + ", and the image is for arm64"},
		"ssm:/i/missing":             {trouble: "there is no parameter /i/missing"},
		"ssm:/i/secret":              {trouble: "/i/secret does not hold an AMI's id"},
		"ssm:/i/arm":                 {trouble: "the image is for arm64"},
		"ssm:/i/gone":                {trouble: "there is no such image"},
		"ssm:/i/typed:7":             {trouble: "ParameterVersionNotFound"},
	} {
		got, err := reader.Recommended(t.Context(), channel(from))
		simtest.Must(t, err)
		if release.Label(got.Name) != want.id || !strings.Contains(got.Trouble, want.trouble) || strings.Contains(got.Trouble, "hunter2") {
			t.Errorf("%s gives %+v; want %+v", from, got, want)
		}
	}

	reader.Rights = group.Rights{Replace: true}
	got, err := reader.Recommended(t.Context(), channel("self/node-*"))
	simtest.Must(t, err)
	simtest.Equal(t, "whether the trouble names the right", strings.Contains(got.Trouble, "AllowLaunchTemplates"), true)
}

func TestAnImageThatCanNoLongerBeUsedIsWithdrawn(t *testing.T) {
	t.Parallel()
	for _, from := range []release.Source{"self/node-*", "ssm:/image"} {
		reader, images, parameters := setUp(t)
		history := release.History{Channel: channel(from)}
		standing := func() []string {
			var err error
			history, err = reader.Read(t.Context(), history)
			simtest.Must(t, err)
			return history.ImageIDs()
		}
		simtest.Must(t, parameters.Put("/image", older))
		standing()
		simtest.Must(t, parameters.Put("/image", newer))
		simtest.Equal(t, "at first", standing(), []string{newer, older})

		usable := images.Images[newer]
		deprecated := usable
		deprecated.Deprecated = simtest.Start
		images.Images[newer] = deprecated
		simtest.Equal(t, "once the newer is deprecated", standing(), []string{older})

		images.Images[newer] = usable
		delete(images.Images, older)
		simtest.Equal(t, "once that is cancelled, and the older deregistered", standing(), []string{newer})
		simtest.Equal(t, "the trouble", history.Trouble, "")
	}
}
