package semantic

// The schemas keep to what every backend's structured output takes.
type schema = map[string]any

// fields keep their order, which is the one that a model writes them in: its evidence before its claim.
type fields []field

type field struct {
	name   string
	schema schema
}

func (list fields) MarshalJSON() ([]byte, error) {
	text, separator := "{", ""
	for _, f := range list {
		text, separator = text+separator+toJSON(f.name)+":"+toJSON(f.schema), ","
	}
	return []byte(text + "}"), nil
}

func (list fields) names() (names []string) {
	for _, f := range list {
		names = append(names, f.name)
	}
	return names
}

func object(list fields) schema {
	return schema{"type": "object", "properties": list, "required": list.names(), "additionalProperties": false}
}

func oneOf(values ...string) schema { return schema{"type": "string", "enum": values} }

// listOf has no bound if limit is zero.
func listOf(limit int, list fields) schema {
	s := schema{"type": "array", "items": object(list)}
	if limit > 0 {
		s["maxItems"] = limit
	}
	return s
}

func factsSchema(limit int) schema {
	text, number, end := schema{"type": "string"}, schema{"type": "integer"}, oneOf("concept", "code")
	return object(fields{
		{"concepts", listOf(limit, fields{{"passage", number}, {"quote", text}, {"name", text}, {"kind", oneOf(conceptKinds...)}, {"description", text}})},
		{"links", listOf(limit, fields{
			{"passage", number}, {"quote", text}, {"source", text}, {"relation", oneOf(relations...)}, {"target", text}, {"target_type", end},
		})},
		{"groups", listOf(limit, fields{
			{"passage", number}, {"quote", text}, {"label", text}, {"relation", oneOf(groupRelations...)},
			{"members", listOf(min(limit, maxMembers), fields{{"name", text}, {"type", end}})},
		})},
	})
}

// itemLimit stops a small model that would repeat itself up to the token limit.
func (j *Job) itemLimit(chunk []passage) int {
	if !j.Provider.BoundsLists() {
		return 0
	}
	size := 0
	for _, p := range chunk {
		size += p.tokens()
	}
	return min(max(4, size/10), maxItems)
}

func tiesSchema() schema {
	return object(fields{{"pairs", listOf(0, fields{{"id", schema{"type": "integer"}}, {"same", schema{"type": "boolean"}}})}})
}
