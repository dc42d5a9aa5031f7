package ec2

import (
	"cmp"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

// Image is an AMI.
type Image struct {
	Name, State, Architecture string
	Tags                      map[string]string
	// Owner is set for an image that another account shares.
	Owner               string
	Created, Deprecated time.Time
	// NotAllowed is what Allowed AMIs say of the image in audit mode.
	NotAllowed bool
}

// The states of an image that matter here. One that is available can be launched.
const (
	Available    = "available"
	Disabled     = "disabled"
	Deregistered = "deregistered"
)

var imageID = regexp.MustCompile(`^ami-([0-9a-f]{8}|[0-9a-f]{17})$`)

// IsImageID reports whether id is well formed.
func IsImageID(id string) bool { return imageID.MatchString(id) }

// SetImage registers, changes or deregisters an image. Only its owner gets an event, and only for a state that lasts.
// https://docs.aws.amazon.com/AWSEC2/latest/UserGuide/monitor-ami-events.html
func (s *Service) SetImage(id string, image Image, emit wire.Sink) {
	before := s.Images[id]
	s.Images[id] = image
	if image.State == Deregistered {
		delete(s.Images, id)
	}
	if image.Owner != "" || image.State == before.State || image.State == "pending" {
		return
	}
	emit(wire.Event{
		Source: "aws.ec2", DetailType: "EC2 AMI State Change",
		Resources: []string{"arn:" + wire.Partition + ":ec2:" + s.network.Home.Region + "::image/" + id},
		Detail:    map[string]string{"RequestId": s.network.Engine().UUID(), "ImageId": id, "State": image.State, "ErrorMessage": ""},
	})
}

type tagXML struct {
	Key   string `xml:"key"`
	Value string `xml:"value"`
}

type imageXML struct {
	ID           string   `xml:"imageId"`
	Name         string   `xml:"name,omitempty"`
	State        string   `xml:"imageState"`
	Architecture string   `xml:"architecture"`
	Owner        string   `xml:"imageOwnerId"`
	Created      string   `xml:"creationDate,omitempty"`
	Deprecated   string   `xml:"deprecationTime,omitempty"`
	Allowed      *bool    `xml:"imageAllowed"`
	Tags         []tagXML `xml:"tagSet>item"`
}

type imagesXML struct {
	Images    []imageXML `xml:"imagesSet>item"`
	NextToken string     `xml:"nextToken,omitempty"`
}

// describeImages follows https://docs.aws.amazon.com/AWSEC2/latest/APIReference/API_DescribeImages.html
func (s *Service) describeImages(form url.Values) (any, error) {
	ids, err := s.askedImages(form)
	if err != nil {
		return nil, err
	}
	var out imagesXML
	limit, _ := strconv.Atoi(form.Get("MaxResults")) // without it there is one page
	for _, id := range ids {
		passes, err := passesFilters(form, id, s.Images[id])
		if err != nil {
			return nil, err
		}
		if !passes || id < form.Get("NextToken") || !s.listed(form, s.Images[id]) {
			continue
		}
		if limit > 0 && len(out.Images) == limit {
			out.NextToken = id
			break
		}
		out.Images = append(out.Images, s.showImage(id))
	}
	return out, nil
}

func (s *Service) askedImages(form url.Values) ([]string, error) {
	ids := numbered(form, "ImageId")
	switch {
	case ids != nil && form.Has("MaxResults"):
		return nil, wire.Errorf("InvalidParameterCombination", "The parameter imageSet cannot be used with the parameter maxResults")
	case ids == nil && !form.Has("Owner.1") && form.Get("Filter.1.Name") != "image-id":
		return nil, wire.Unimplemented("a list of everybody's images")
	case ids == nil:
		return slices.Sorted(maps.Keys(s.Images)), nil
	}
	for _, id := range ids {
		if !IsImageID(id) {
			return nil, wire.Errorf("InvalidAMIID.Malformed", "Invalid id: %q (expecting \"ami-...\")", id)
		}
		if _, exists := s.Images[id]; !exists {
			return nil, wire.Errorf("InvalidAMIID.NotFound", "The image id '[%s]' does not exist", id)
		}
	}
	return ids, nil
}

// listed hides what the request does not ask for. A deprecated image is hidden only from another account's search.
func (s *Service) listed(form url.Values, image Image) bool {
	account := s.network.Home.Account
	owner, owners := cmp.Or(image.Owner, account), numbered(form, "Owner")
	bySelf := owner == account && slices.Contains(owners, "self")
	deprecated := !image.Deprecated.IsZero() && !image.Deprecated.After(s.network.Engine().Now())
	switch {
	case owners != nil && !bySelf && !slices.Contains(owners, owner):
		return false
	case image.State == Disabled:
		return owner == account && form.Get("IncludeDisabled") == "true"
	case deprecated && owner != account:
		return form.Has("ImageId.1") || form.Get("IncludeDeprecated") == "true"
	}
	return true
}

// passesFilters needs every filter to match one of its values, in which * and ? are wildcards.
func passesFilters(form url.Values, id string, image Image) (bool, error) {
	fields := map[string]string{"image-id": id, "name": image.Name, "state": image.State, "architecture": image.Architecture}
	for n := 1; form.Has("Filter." + strconv.Itoa(n) + ".Name"); n++ {
		filter := "Filter." + strconv.Itoa(n)
		field, known := fields[form.Get(filter+".Name")]
		if !known {
			return false, wire.Unimplemented("the filter %s of images", form.Get(filter+".Name"))
		}
		matches := func(value string) bool {
			pattern := strings.NewReplacer(`\*`, ".*", `\?`, ".?").Replace(regexp.QuoteMeta(value))
			return regexp.MustCompile("^" + pattern + "$").MatchString(field)
		}
		if !slices.ContainsFunc(numbered(form, filter+".Value"), matches) {
			return false, nil
		}
	}
	return true, nil
}

func (s *Service) showImage(id string) imageXML {
	image := s.Images[id]
	shown := imageXML{
		ID: id, Name: image.Name, State: image.State, Architecture: image.Architecture, Owner: cmp.Or(image.Owner, s.network.Home.Account),
		Created: imageTime(image.Created), Deprecated: imageTime(image.Deprecated),
	}
	if image.NotAllowed {
		shown.Allowed = new(false)
	}
	for _, key := range slices.Sorted(maps.Keys(image.Tags)) {
		if image.Owner == "" || strings.HasPrefix(key, "ec2:SharedTag/") {
			shown.Tags = append(shown.Tags, tagXML{key, image.Tags[key]})
		}
	}
	return shown
}

func imageTime(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format("2006-01-02T15:04:05.000Z")
}
