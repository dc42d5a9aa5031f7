package release

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// FamilyOf is the family that spells a release this way, or "".
func FamilyOf(release string) Family {
	// Amazon Linux's spelling also fits the one Bottlerocket commit in 43 that is all digits.
	if Bottlerocket.Spells(release) && !endsInYear.MatchString(release) {
		return Bottlerocket
	}
	for _, family := range []Family{AmazonLinux, Bottlerocket, Windows, OwnImages} {
		if family.Spells(release) {
			return family
		}
	}
	return ""
}

var endsInYear = regexp.MustCompile(`-202\d{5}$`)

// BuildOf is Family.Build for a release of any family. Anything else, a build too, comes back as it is.
func BuildOf(release string) string { return FamilyOf(release).Build(release) }

var bottlerocketBuild = regexp.MustCompile(`^\d{1,3}\.\d{1,4}\.\d{1,4}$`)

// Parse reads a release or a build as people type it. AWS's release notes put a v before a build.
func Parse(text string) (name string, ok bool) {
	text = strings.ToLower(text)
	name = strings.TrimPrefix(text, "v")
	ofAWS := WellFormed(name) && ImageOf(name) == ""
	if ofAWS || bottlerocketBuild.MatchString(name) || !Built(name).IsZero() {
		return name, true
	}
	return parseImage(text)
}

// Built is the day that a release or a build is named after. Bottlerocket's have none. For an own image it is when that was created.
func Built(name string) time.Time {
	if ImageOf(name) != "" {
		return imageCreated(name)
	}
	for _, layout := range []string{"20060102", "2006.01.02"} {
		if day, err := time.Parse(layout, BuildOf(name)); err == nil {
			return day
		}
	}
	return time.Time{}
}

// Means reports whether a name, which is a release or a build, stands for a release.
func Means(name, release string) bool {
	return release != "" && (Same(name, release) || name == BuildOf(release))
}

// SameBuild reports whether two releases have one build. A site that can't describe an image knows only its id.
func SameBuild(a, b string) bool { return Means(BuildOf(a), b) || Means(a, b) }

// Lists reports whether any of the names Means a release.
func Lists(names []string, release string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return Means(name, release) })
}

// NoNewer reports whether two releases are of one family, and the first one's build is not after the second's.
func NoNewer(a, b string) bool {
	if FamilyOf(a) == OwnImages && FamilyOf(b) == OwnImages {
		return BuildOf(a) == BuildOf(b) || OwnImages.Compare(a, b) <= 0
	}
	return FamilyOf(a) != "" && FamilyOf(a) == FamilyOf(b) && slices.Compare(versionNumbers(BuildOf(a)), versionNumbers(BuildOf(b))) <= 0
}

// CompareKubernetes orders two versions such as 1.33, older first. One that is not known comes before all others.
func CompareKubernetes(a, b string) int { return slices.Compare(versionNumbers(a), versionNumbers(b)) }

func versionNumbers(version string) []int {
	var numbers []int
	for part := range strings.SplitSeq(version, ".") {
		if n, err := strconv.Atoi(part); err == nil {
			numbers = append(numbers, n)
		}
	}
	return numbers
}
