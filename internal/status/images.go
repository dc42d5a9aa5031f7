package status

import (
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
)

// OwnImage is what is known of one of the user's own images beyond its id. It is zero for a release of AWS's, and for an image
// that could not be described.
type OwnImage struct {
	Build   string    `json:"build"`
	Created time.Time `json:"created"`
}

// OwnImageOf takes that from a release's name.
func OwnImageOf(name string) OwnImage {
	if name == release.Label(name) {
		return OwnImage{}
	}
	return OwnImage{Build: release.BuildOf(name), Created: release.Built(name)}
}

// release is the name under which the rules compare the release with this label.
func (i OwnImage) release(label string) string {
	if i.Build == "" {
		return label
	}
	return release.OfImage(group.Image{ID: label, Name: i.Build, State: "available", Created: i.Created}).Name
}

// Release is Running as the rules name it. It is for comparing, and not for showing.
func (g *Group) Release() string { return g.RunningImage.release(g.Running) }

// UpdatingTo is the same for what a running update brings, and "" if there is none or it is being undone.
func (g *Group) UpdatingTo() string {
	if g.Update == nil || g.Undoing {
		return ""
	}
	return g.UpdateImage.release(g.Update.To)
}

// Offer takes in the newest release of the group's channel.
func (g *Group) Offer(name string) {
	g.Available, g.AvailableImage = release.Label(name), OwnImageOf(name)
}
