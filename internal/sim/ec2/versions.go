package ec2

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

const (
	data = "LaunchTemplateData."

	largestPage        = 200
	longestToken       = 128
	longestDescription = 255
)

type versionXML struct {
	ID          string  `xml:"launchTemplateId"`
	Name        string  `xml:"launchTemplateName"`
	Number      int     `xml:"versionNumber"`
	Default     bool    `xml:"defaultVersion"`
	Description string  `xml:"versionDescription,omitempty"`
	CreatedAt   string  `xml:"createTime"`
	Data        dataXML `xml:"launchTemplateData"`
}

type dataXML struct {
	InstanceType string      `xml:"instanceType,omitempty"`
	Image        string      `xml:"imageId,omitempty"`
	UserData     string      `xml:"userData,omitempty"`
	Profile      *profileXML `xml:"iamInstanceProfile"`
	Volumes      []Volume    `xml:"blockDeviceMappingSet>item"`
	Inert        []element   `xml:",any"`
}

type profileXML struct {
	Name string `xml:"name"`
}

func (t *LaunchTemplate) xml(number int) versionXML {
	v := t.Versions[number-1]
	out := versionXML{
		t.ID, t.Name, number, number == t.Number(""), v.Description, v.CreatedAt.Format(time.RFC3339),
		dataXML{InstanceType: v.InstanceType, Image: v.Image, UserData: v.UserData, Volumes: v.Volumes, Inert: v.inert.elements()},
	}
	if v.Profile != "" {
		out.Data.Profile = &profileXML{v.Profile}
	}
	return out
}

func (s *Service) named(form url.Values) (*LaunchTemplate, error) {
	id, name := form.Get("LaunchTemplateId"), form.Get("LaunchTemplateName")
	switch t := s.Template(id, name); {
	case (id == "") == (name == ""):
		return nil, wire.Errorf("InvalidParameterCombination",
			"Either a launch template ID or a launch template name must be specified, but not both.")
	case t != nil:
		return t, nil
	case id != "":
		return nil, wire.Errorf("InvalidLaunchTemplateId.NotFound", "The specified launch template, with template ID %s, does not exist.", id)
	default:
		return nil, wire.Errorf("InvalidLaunchTemplateName.NotFoundException",
			"The specified launch template, with template name %s, does not exist.", name)
	}
}

func (t *LaunchTemplate) noVersion(version string) error {
	return wire.Errorf("InvalidLaunchTemplateId.VersionNotFound",
		"Could not find the specified version %s for the launch template with ID %s.", version, t.ID)
}

func (s *Service) describeVersions(form url.Values) (any, error) {
	t, err := s.named(form)
	if err != nil {
		return nil, err
	}
	var versions []versionXML
	asked := numbered(form, "LaunchTemplateVersion")
	for _, version := range asked {
		if t.Number(version) == 0 {
			return nil, t.noVersion(version)
		}
		versions = append(versions, t.xml(t.Number(version)))
	}
	whole := func(field string, absent int) int {
		n, bad := strconv.Atoi(cmp.Or(form.Get(field), strconv.Itoa(absent)))
		if bad != nil {
			err = wire.Errorf("InvalidParameterValue", "%s must be a whole number", field)
		}
		return n
	}
	least, most, limit := whole("MinVersion", 1), whole("MaxVersion", len(t.Versions)), whole("MaxResults", largestPage)
	if err != nil {
		return nil, err
	} else if limit < 1 || limit > largestPage {
		return nil, wire.Errorf("InvalidParameterValue", "MaxResults must be between 1 and %d", largestPage)
	}
	var out struct {
		Versions  []versionXML `xml:"launchTemplateVersionSet>item"`
		NextToken string       `xml:"nextToken,omitempty"`
	}
	out.Versions = versions
	if asked != nil {
		return out, nil
	}
	for n := min(most, len(t.Versions)); n >= max(least, 1); n-- {
		versions = append(versions, t.xml(n))
	}
	var ok bool
	out.Versions, out.NextToken, ok = wire.Page(s.network, versions, form.Get("NextToken"), limit)
	if !ok {
		return nil, wire.Errorf("InvalidNextToken", "The token '%s' is invalid.", form.Get("NextToken"))
	}
	return out, nil
}

// createVersion checks neither the type nor the image: EC2 leaves that to the launch.
func (s *Service) createVersion(form url.Values) (any, error) {
	t, err := s.named(form)
	if err != nil {
		return nil, err
	}
	token, description := form.Get("ClientToken"), form.Get("VersionDescription")
	if len(token) > longestToken || len(description) > longestDescription {
		return nil, wire.Errorf("InvalidParameterValue",
			"A client token has at most %d characters, and a description %d.", longestToken, longestDescription)
	}
	at := slices.IndexFunc(t.Versions, func(v TemplateVersion) bool { return token != "" && v.token == token })
	if at < 0 {
		v, err := t.derive(form)
		if err != nil {
			return nil, err
		}
		v.Description, v.CreatedAt, v.token, v.request = description, s.network.Engine().Now(), token, form.Encode()
		at, t.Versions = len(t.Versions), append(t.Versions, v)
	} else if t.Versions[at].request != form.Encode() {
		return nil, wire.Errorf("IdempotentParameterMismatch", "The client token %s was used before with other parameters.", token)
	}
	return struct {
		Version versionXML `xml:"launchTemplateVersion"`
	}{t.xml(at + 1)}, nil
}

// derive inherits only from a source version, and never its snapshots.
func (t *LaunchTemplate) derive(form url.Values) (TemplateVersion, error) {
	var v TemplateVersion
	if source := form.Get("SourceVersion"); source != "" {
		if t.Number(source) == 0 {
			return v, t.noVersion(source)
		}
		v = t.Versions[t.Number(source)-1]
	}
	v.InstanceType, v.Image = cmp.Or(form.Get(data+"InstanceType"), v.InstanceType), cmp.Or(form.Get(data+"ImageId"), v.Image)
	v.UserData, v.inert = cmp.Or(form.Get(data+"UserData"), v.UserData), v.inert.with(form)
	v.Volumes = slices.Clone(v.Volumes)
	for i := range v.Volumes {
		v.Volumes[i].Snapshot = ""
	}
	var restated []Volume
	for {
		prefix := fmt.Sprintf("%sBlockDeviceMapping.%d.", data, len(restated)+1)
		if !form.Has(prefix + "DeviceName") {
			break
		}
		restated = append(restated, Volume{
			form.Get(prefix + "DeviceName"), form.Get(prefix + "Ebs.VolumeSize"), form.Get(prefix + "Ebs.SnapshotId"),
		})
	}
	if restated != nil {
		v.Volumes = restated
	}
	return v, nil
}
