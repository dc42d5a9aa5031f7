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
	for _, family := range []Family{AmazonLinux, Bottlerocket, Windows} {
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
	name = strings.TrimPrefix(strings.ToLower(text), "v")
	return name, WellFormed(name) || bottlerocketBuild.MatchString(name) || !Built(name).IsZero()
}

// Built is the day that a release or a build is named after. Bottlerocket's have none.
func Built(name string) time.Time {
	for _, layout := range []string{"20060102", "2006.01.02"} {
		if day, err := time.Parse(layout, BuildOf(name)); err == nil {
			return day
		}
	}
	return time.Time{}
}

// Means reports whether a name, which is a release or a build, stands for a release.
func Means(name, release string) bool {
	return release != "" && (name == release || name == BuildOf(release))
}

// Lists reports whether any of the names Means a release.
func Lists(names []string, release string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return Means(name, release) })
}

// NoNewer reports whether two releases are of one family, and the first one's build is not after the second's.
func NoNewer(a, b string) bool {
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
