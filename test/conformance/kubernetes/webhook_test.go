//go:build conformance

package kubernetes_test

import (
	"context"
	"encoding/json"
	"encoding/pem"
	"net/http"
	"net/http/httptest"

	admissionv1 "k8s.io/api/admission/v1"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// probe is a name that every webhook denies, which shows that the API server has begun to ask.
const probe = "probe"

// admit serves a webhook that fails closed, and is asked before each creation of a resource in the pool.
func (p *pool) admit(resource string, allows func(context.Context, *admissionv1.AdmissionRequest) (bool, error)) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var review admissionv1.AdmissionReview
		allowed := false
		err := json.NewDecoder(r.Body).Decode(&review)
		if err == nil && review.Request.Name != probe {
			allowed, err = allows(r.Context(), review.Request)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		review.Response = &admissionv1.AdmissionResponse{UID: review.Request.UID, Allowed: allowed}
		w.Header().Set("Content-Type", runtime.ContentTypeJSON)
		_ = json.NewEncoder(w).Encode(review) // the API server reports a broken answer
	}))
	p.tb.Cleanup(server.Close)
	p.post("/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations", registrationv1.ValidatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: p.name},
		Webhooks: []registrationv1.ValidatingWebhook{{
			Name: "pods.example.com", FailurePolicy: new(registrationv1.Fail),
			SideEffects: new(registrationv1.SideEffectClassNoneOnDryRun), AdmissionReviewVersions: []string{"v1"},
			NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: p.name}},
			ClientConfig: registrationv1.WebhookClientConfig{
				URL: &server.URL, CABundle: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}),
			},
			Rules: []registrationv1.RuleWithOperations{{
				Operations: []registrationv1.OperationType{registrationv1.Create},
				Rule:       registrationv1.Rule{APIGroups: []string{""}, APIVersions: []string{"v1"}, Resources: []string{resource}},
			}},
		}},
	})
}
