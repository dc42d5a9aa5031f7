package release

import (
	"fmt"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
)

// This file keeps the history of a channel of own images.

// ImageIDs are those of the images that still stand.
func (h History) ImageIDs() []string {
	var ids []string
	for _, known := range h.Newer("") {
		ids = append(ids, ImageOf(known.Name))
	}
	return ids
}

// Finding returns the history once a search has found these images. Each that can be used stands, and all else is withdrawn.
func (h History) Finding(images []group.Image, now time.Time) History {
	var releases []Release
	for _, image := range images {
		if Unusable(image, h.Channel.Architecture, now) == "" {
			releases = append(releases, OfImage(image))
		}
	}
	h.Trouble = ""
	switch {
	case len(images) == 0:
		h.Trouble = fmt.Sprintf("no image matches %s", h.Channel.Place())
	case len(releases) == 0:
		newest := slices.MaxFunc(images, func(a, b group.Image) int { return a.Created.Compare(b.Created) })
		h.Trouble = fmt.Sprintf("no image that matches %s can be used; the newest is %s, and %s",
			h.Channel.Place(), newest.ID, Unusable(newest, h.Channel.Architecture, now))
	}
	for _, known := range h.Releases {
		if !slices.ContainsFunc(releases, func(r Release) bool { return Same(r.Name, known.Name) }) {
			known.Withdrawn = true
			releases = append(releases, known)
		}
	}
	return h.with(releases)
}

// PointingAtImage returns the history once the channel's parameter is seen to name an image. The images are those that EC2
// still has, of that one and of ImageIDs. An image ages from when the parameter named it, as a release of AWS's does.
func (h History) PointingAtImage(id string, written time.Time, images []group.Image, now time.Time) History {
	byID := map[string]group.Image{}
	for _, image := range images {
		byID[image.ID] = image
	}
	h.Releases, h.Trouble = slices.Clone(h.Releases), ""
	for i, known := range h.Releases {
		h.Releases[i].Withdrawn = known.Withdrawn || Unusable(byID[ImageOf(known.Name)], h.Channel.Architecture, now) != ""
	}
	if why := Unusable(byID[id], h.Channel.Architecture, now); why != "" {
		h.Trouble = fmt.Sprintf("%s names %s, but %s", h.Channel.Place().Parameter(), id, why)
		return h
	}
	return h.Pointing(Release{Name: OfImage(byID[id]).Name, Published: written})
}
