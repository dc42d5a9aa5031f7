package decision

import (
	"fmt"
	"strings"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/settings"
)

// Reject concludes that this group can't use a parameter. area is the part of the stored set that the rule checks.
func (in Input) Reject(area string, rejection settings.Rejection) {
	// A default that only this group can't use is right for the others.
	if in.Settings.Level(rejection.Parameter).IsScope() {
		in.Found(rejected(area, rejection).And("setAt", in.Ref))
		return
	}
	in.Found(Unusable(in.Settings, area, rejection))
}

// RejectOnce is Reject for a group's own parameter, when the reason has figures that change. Only a new value gives a new notice.
func (in Input) RejectOnce(area string, rejection settings.Rejection) {
	c := Unusable(in.Settings, area, rejection)
	delete(c.Args, "why")
	in.Found(c)
}

// Unusable is the condition of a parameter that no group can use. Parameter Store allows nothing in a name that a shell would act on.
func Unusable(s settings.Settings, area string, rejection settings.Rejection) *condition.Condition {
	c, p := rejected(area, rejection), rejection.Parameter
	level, name := s.Level(p), p.Setting()
	switch definition, known := settings.Lookup(name); {
	case !strings.HasSuffix(p.Name, fmt.Sprintf("/%v/%s", level, name)) || strings.HasPrefix(string(name), "-"):
		return c.And("misplaced", true)
	case !known || !definition.AllowedAt(level) || p.Secure:
		return c.And("unsetAt", level)
	}
	return c.And("setAt", level)
}

func rejected(area string, r settings.Rejection) *condition.Condition {
	p := r.Parameter
	return condition.SettingRejected.With("area", area, "rejection", r, "why", r.Why,
		"parameter", p.Name, "setting", p.Setting(), "edit", p.Edit())
}

// Unreadable is the hold of the first of some settings that can't be read, or nil.
func (in Input) Unreadable(names ...settings.Name) *condition.Condition {
	if name := in.Settings.Unreadable(names...); name != "" {
		return condition.SettingUnreadable.With("setting", name)
	}
	return nil
}
