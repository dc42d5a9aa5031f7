package random

import (
	"slices"

	"github.com/nodetend/nodetend/internal/sim/ec2"
	"github.com/nodetend/nodetend/internal/sim/scenario"
)

// sourceImage is the one that an image-source comes to publish, as the build sourceBuild.
const sourceImage, sourceBuild = "ami-0aaaaaaaaaaaaaaa4", "golden-2"

// imageSources has the groups with a custom AMI follow a pipeline, by search or by parameter.
func imageSources(b *builder) {
	if !slices.ContainsFunc(b.Groups, func(g scenario.Entry[scenario.Group]) bool { return g.Value.OwnImage() }) {
		return
	}
	published := scenario.Image{ID: sourceImage, Name: sourceBuild, State: ec2.Available, Architecture: ec2.X86}
	source := "self/golden-*"
	if b.chance(0.4) {
		source, published.Parameter = "ssm:/images/golden", "/images/golden"
		b.Stack = append(b.Stack, scenario.Entry[scenario.Setting]{Key: "ImageParameterArns", Value: "arn:aws:ssm:*:*:parameter/images/*"})
	}
	b.at(b.between(0, b.storm/2), scenario.Step{Image: &published})
	for name, g := range b.Groups.All() {
		if g.OwnImage() && b.chance(0.9) {
			b.preset(b.scope(name), "image-source", source)
			b.preset(b.scope(name), "release", "latest")
		}
	}
}

// rollbacks list a build that groups may run by then, may be taking, or may never have seen.
func rollbacks(b *builder) {
	g := pick(b, b.Groups...)
	build := pick(b, buildName(g.Value, running+1), buildName(g.Value, running+1), releaseOf(g.Value, running+1), buildName(g.Value, running))
	if g.Value.OwnImage() {
		build = pick(b, sourceBuild, sourceImage, nextImage)
	}
	step := put(b.scope(g.Key), "rollback", build)
	if b.chance(0.5) {
		b.at(b.between(b.storm/2, b.storm), step)
	} else {
		b.sometime(g.Key, step)
	}
}
