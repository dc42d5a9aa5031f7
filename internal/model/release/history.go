package release

import (
	"slices"
	"time"
)

// remembered is more than a year of releases, at about one every nine days.
const remembered = 60

// Release is one release that has been published for a channel.
type Release struct {
	Name      string    `json:"name"`
	Published time.Time `json:"published"`
	// Withdrawn is set when the channel has gone back to an older release, or an own image can no longer be used.
	Withdrawn bool `json:"withdrawn,omitempty"`
	// Trouble says why an image-source gives no release. It is set only if Name is empty.
	Trouble string `json:"-"`
}

// History is what has been seen of one channel.
type History struct {
	Channel  Channel   `json:"channel"`
	Releases []Release `json:"releases"` // newest first
	// Announced is the last release that a notice told of.
	Announced string `json:"announced,omitempty"`
	// Trouble says why an image-source gave no release when it was last read.
	Trouble string `json:"trouble,omitempty"`
}

// Pointing returns the history once the channel's public parameter is seen to name a release. A release
// that comes back after being withdrawn starts to age again.
func (h History) Pointing(at Release) History {
	family := h.Channel.Family()
	var releases []Release
	for _, known := range h.Releases {
		if Same(known.Name, at.Name) {
			if !known.Withdrawn {
				at.Published = known.Published
			}
			continue
		}
		known.Withdrawn = known.Withdrawn || family.Compare(known.Name, at.Name) >= 0
		releases = append(releases, known)
	}
	return h.with(append(releases, at))
}

// with puts the releases in order, and keeps the newest.
func (h History) with(releases []Release) History {
	slices.SortStableFunc(releases, func(a, b Release) int { return h.Channel.Family().Compare(b.Name, a.Name) })
	h.Releases = releases[:min(len(releases), remembered)]
	return h
}

// Equal reports whether two histories of a channel say the same.
func (h History) Equal(other History) bool {
	same := func(a, b Release) bool {
		return a.Name == b.Name && a.Withdrawn == b.Withdrawn && a.Published.Equal(b.Published)
	}
	return h.Announced == other.Announced && h.Trouble == other.Trouble && slices.EqualFunc(h.Releases, other.Releases, same)
}

// Merged returns all that this history and another Region's have seen. A release dates from when either first saw it.
func (h History) Merged(other History) History {
	h.Releases = slices.Clone(h.Releases)
	for _, theirs := range other.Releases {
		i := slices.IndexFunc(h.Releases, func(r Release) bool { return r.Name == theirs.Name })
		if i < 0 {
			h.Releases = append(h.Releases, theirs)
			continue
		}
		ours := &h.Releases[i]
		ours.Withdrawn = ours.Withdrawn || theirs.Withdrawn
		if theirs.Published.Before(ours.Published) {
			ours.Published = theirs.Published
		}
	}
	slices.SortStableFunc(h.Releases, func(a, b Release) int { return h.Channel.Family().Compare(b.Name, a.Name) })
	return h
}

// Recommended is the release that AWS recommends now. Its Name is empty if none is known.
func (h History) Recommended() Release {
	for _, known := range h.Releases {
		if !known.Withdrawn {
			return known
		}
	}
	return Release{}
}

// Published is when AWS recommended a release or, if that was not seen, the day in its name. It is zero if neither is known.
func (h History) Published(name string) time.Time {
	if i := slices.IndexFunc(h.Releases, func(r Release) bool { return r.Name == name }); i >= 0 {
		return h.Releases[i].Published
	}
	return Built(name)
}

// Newer lists the releases that came after one and still stand, newest first.
func (h History) Newer(than string) []Release {
	return slices.DeleteFunc(slices.Clone(h.Releases), func(r Release) bool {
		return r.Withdrawn || h.Channel.Family().Compare(r.Name, than) <= 0
	})
}

// After lists the releases for a group that comes from another Kubernetes version, newest first. Builds older than the one
// that it runs would undo security fixes, so they are left out unless there is no other.
func (h History) After(running string) []Release {
	all := h.Newer("")
	if fit := slices.DeleteFunc(slices.Clone(all), func(r Release) bool { return !NoNewer(running, r.Name) }); len(fit) > 0 {
		return fit
	}
	return all[:min(len(all), 1)]
}

// Find returns a known release. One that was never seen is dated as late as it
// can have been published: with the next newer release, or else at fallback.
func (h History) Find(name string, fallback time.Time) Release {
	found := Release{Name: name, Published: fallback}
	for _, known := range h.Releases {
		if known.Name == name {
			return known
		}
		if h.Channel.Family().Compare(known.Name, name) > 0 && known.Published.Before(found.Published) {
			found.Published = known.Published
		}
	}
	return found
}
