package release

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
)

// This file makes a release of one of the user's own images. Its name is the AMI's id, when that was created, and its build,
// joined by @. So it is ordered and compared as AWS's are, with no further read. An image that can't be described has just its id.

// OwnImages is the family of every custom AMI.
const OwnImages Family = "custom AMI"

// BuildTags name an image's build. Other accounts see only the second.
var BuildTags = []string{"nodetend:build", "ec2:SharedTag/nodetend:build"}

var (
	imageName  = regexp.MustCompile(`^(ami-[0-9a-f]{8,17})(?:@(\d{1,12})@(\S+))?$`)
	notInBuild = regexp.MustCompile(`[^a-z0-9._/-]+`)
	// A name needs a digit, so that a misspelt keyword is not taken for one, and must not look like one of AWS's with a slip.
	buildName = regexp.MustCompile(`^[a-z][a-z._/-]+\d[a-z0-9._/-]*$|^[a-uw-z]\d[a-z0-9._/-]*$`)
)

// OfImage is an image as a release.
func OfImage(image group.Image) Release {
	if image.State == "" {
		return Release{Name: image.ID}
	}
	build := buildOfImage(image.Name)
	for _, tag := range BuildTags {
		if tagged := buildOfImage(image.Tags[tag]); tagged != "" {
			build = tagged
			break
		}
	}
	if build == "" {
		build = image.ID
	}
	return Release{Name: fmt.Sprintf("%s@%d@%s", image.ID, max(image.Created.Unix(), 0), build), Published: image.Created}
}

// buildOfImage is fit for a list and a command line, whatever the name or the tag holds.
func buildOfImage(text string) string {
	return strings.Trim(notInBuild.ReplaceAllString(strings.ToLower(text), "-"), "-")
}

// parseImage reads an AMI's id or a build of the user's own. The prefix image: is for a build that would not pass as one without it.
func parseImage(text string) (name string, ok bool) {
	if build, marked := strings.CutPrefix(text, "image:"); marked {
		name = buildOfImage(build)
		return name, name != ""
	}
	if strings.HasPrefix(text, "ami-") && !strings.ContainsAny(text[len("ami-"):], "-._/") {
		return text, ImageOf(text) == text
	}
	return text, len(text) <= 256 && buildName.MatchString(text)
}

// Typed is how a build or a release is written in a setting or a command.
func Typed(name string) string {
	name = Label(name)
	parsed, ok := Parse(name)
	readsBack := ok && parsed == name
	if readsBack || name == "" {
		return name
	}
	return "image:" + name
}

// ImageOf is the AMI's id of an own image's release, and "" for any other.
func ImageOf(release string) string {
	if match := imageName.FindStringSubmatch(release); match != nil {
		return match[1]
	}
	return ""
}

// Label is a release as people know it, which for an own image is its id.
func Label(release string) string {
	if id := ImageOf(release); id != "" {
		return id
	}
	return release
}

// Same reports whether two names are of one release, even if only one of them has all that is known of an image.
func Same(a, b string) bool { return Label(a) == Label(b) }

// imageCreated is zero if the release is no image that has been described.
func imageCreated(release string) time.Time {
	match := imageName.FindStringSubmatch(release)
	if match == nil || match[2] == "" {
		return time.Time{}
	}
	seconds, _ := strconv.ParseInt(match[2], 10, 64) // the pattern admits only a few digits
	return time.Unix(seconds, 0).UTC()
}

// Unusable says why an image must not be taken by a group of some architecture, or is "". Any architecture will do if that is "".
func Unusable(image group.Image, architecture string, now time.Time) string {
	switch {
	case image.State == "":
		return "there is no such image in this account and Region"
	case image.State != "available":
		return "the image is " + image.State
	case !image.Deprecated.IsZero() && !image.Deprecated.After(now):
		return "the image is deprecated"
	case image.NotAllowed:
		return "the account's Allowed AMIs do not admit the image"
	case architecture != "" && image.Architecture != architecture:
		return fmt.Sprintf("the image is for %s, and the group runs %s", image.Architecture, architecture)
	}
	return ""
}
