package fingerprint

import "testing"

func TestDigestIsPlainBLAKE3(t *testing.T) {
	const empty = "af1349b9f5f9a1a6a0404dea36dcc9499bcb25c9adc112b7cc9a93cae41f3262"
	if got := Of(nil).String(); got != empty {
		t.Errorf("digest of no bytes = %s, want %s", got, empty)
	}
}

func TestValuesCannotImitateFields(t *testing.T) {
	two := For("x").Text("a", "1").Text("b", "2")
	one := For("x").Text("a", "1\nb 1:2")
	if two.Key() == one.Key() {
		t.Errorf("one key for\n%s\nand\n%s", two, one)
	}
}
