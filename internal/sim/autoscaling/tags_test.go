package autoscaling_test

import (
	"strings"
	"testing"

	sdk "github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/nodetend/nodetend/internal/sim/iam"
)

func tag(key string) types.Tag {
	return types.Tag{
		ResourceId: new("web"), ResourceType: new("auto-scaling-group"), Key: &key, Value: new("v"), PropagateAtLaunch: new(false),
	}
}

func TestTagsAreWrittenTogetherOrNotAtAll(t *testing.T) {
	f := setUp(t, 0, 1, 1)
	write := func(tags ...types.Tag) error {
		_, err := f.client.CreateOrUpdateTags(t.Context(), &sdk.CreateOrUpdateTagsInput{Tags: tags})
		return err
	}
	f.invalid(write(tag("a"), tag("aws:b")), "reserved")
	f.equal("the tag after a refusal", f.web.Tags["a"], "")
	f.ok(write(tag("a")))
	if first := f.describe("web").Tags[0]; *first.Key != "a" || *first.Value != "v" || *first.PropagateAtLaunch {
		t.Errorf("the first tag is %s=%s, and propagates: %t", *first.Key, *first.Value, *first.PropagateAtLaunch)
	}
	_, err := f.client.DeleteTags(t.Context(), &sdk.DeleteTagsInput{Tags: []types.Tag{tag("a"), tag("absent")}})
	f.ok(err)
	f.equal("the tag after its deletion", f.web.Tags["a"], "")
}

func TestAPolicyCanLimitTagsByTheirKeysAndTheirGroup(t *testing.T) {
	f := setUp(t, 0, 1, 1)
	conditions := map[string]map[string]iam.Strings{
		"ForAllValues:StringLike": {"aws:TagKeys": {"nodetend:*"}},
		"StringEquals":            {"autoscaling:ResourceTag/team": {"web"}},
	}
	policy := iam.Policy{{Action: iam.Strings{"autoscaling:DeleteTags"}, Resource: iam.Strings{"*"}, Condition: conditions}}
	allows := func(keys ...string) bool {
		form := []string{"Action=DeleteTags"}
		for i, key := range keys {
			member := "Tags.member." + string(rune('1'+i))
			form = append(form, member+".ResourceId=web", member+".Key="+key)
		}
		call, err := f.service.Decode(nil, []byte(strings.Join(form, "&")))
		f.ok(err)
		return policy.Allows(call.Permissions()[0])
	}
	untagged := allows("nodetend:standby")
	f.web.Tags["team"] = "web"
	if ours, mixed := allows("nodetend:standby"), allows("nodetend:standby", "team"); untagged || !ours || mixed {
		t.Errorf("allowed on a group without the tag: %t; for our key: %t; with another key too: %t", untagged, ours, mixed)
	}
}
