package world

import (
	"cmp"
	"time"

	"github.com/nodetend/nodetend/internal/sim/ec2"
	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

// seedImages registers the images that are there at the start. Each is a minute newer than the one before it.
func (w *World) seedImages() error {
	for n, i := range w.scenario.Images {
		created := w.scenario.Start.Add(-writtenAgo + time.Duration(n)*time.Minute)
		image := w.imageOf(i, created, w.scenario.Start.Time)
		w.EC2.SetImage(string(i.ID), image, func(wire.Event) {})
		if i.Parameter == "" {
			continue
		}
		if err := w.SSM.Seed(i.Parameter, string(i.ID), image.Created); err != nil {
			return w.scenario.Errorf("images", "expected a parameter that Parameter Store accepts: %v", err)
		}
	}
	return nil
}

// imageOf keeps what a scenario leaves out of an image that exists. Its age and its deprecation count from now.
func (w *World) imageOf(i scenario.Image, created, now time.Time) ec2.Image {
	image, exists := w.EC2.Images[string(i.ID)]
	if !exists {
		image.Created = created
	}
	if i.Age != nil {
		image.Created = now.Add(-time.Duration(*i.Age))
	}
	if i.DeprecatedIn != nil {
		image.Deprecated = now.Add(time.Duration(*i.DeprecatedIn))
	}
	if i.Tags != nil {
		image.Tags = texts(i.Tags)
	}
	image.Name, image.Owner = cmp.Or(i.Name, image.Name), cmp.Or(string(i.Owner), image.Owner)
	image.State, image.NotAllowed = i.State, i.NotAllowed
	image.Architecture = cmp.Or(i.Architecture, image.Architecture, ec2.X86)
	return image
}

// setImage goes in the order of a pipeline: the image, its parameter, and then Image Builder's word that all is done.
func (w *World) setImage(i scenario.Image) {
	now := w.Engine.Now()
	image := w.imageOf(i, now, now)
	called := string(i.ID)
	if image.Name != "" {
		called += " (" + image.Name + ")"
	}
	state := i.State
	if i.DeprecatedIn != nil {
		state += ", and deprecated in " + i.DeprecatedIn.String()
	}
	w.note(report.Outside, "EC2", nil, "the image %s is %s", called, state)
	w.EC2.SetImage(string(i.ID), image, w.Events.Emit)
	if i.Parameter != "" {
		w.note(report.Outside, "someone", nil, "points %s at %s", i.Parameter, i.ID)
		w.noteRefusal(nil, w.SSM.PutImage(i.Parameter, string(i.ID)))
	}
	if i.ImageBuilder {
		// https://docs.aws.amazon.com/imagebuilder/latest/userguide/integ-eventbridge.html
		w.Events.Emit(wire.Event{
			Source: "aws.imagebuilder", DetailType: "EC2 Image Builder Image State Change",
			Resources: []string{w.Network.Home.ARN("imagebuilder", "image/nodes/1.0.0/1")},
			Detail: map[string]any{
				"previous-state": map[string]string{"status": "INTEGRATING"}, "state": map[string]string{"status": "AVAILABLE"},
			},
		})
	}
}
