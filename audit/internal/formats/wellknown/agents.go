package wellknown

import (
	"regexp"
	"slices"
)

// CountA2ASkills reads an A2A agent card of version 0.2, 0.3 or 1.0.
func CountA2ASkills(body []byte) (int, error) {
	type skill struct{ ID, Name, Description string }
	type endpoint struct{ URL string }
	var card struct {
		Name, Description, URL                string
		Version                               scalar
		Capabilities                          object
		DefaultInputModes, DefaultOutputModes []string
		SupportedInterfaces                   []endpoint
		Skills                                []skill
	}
	if err := decode(body, &card, "skills", "supportedInterfaces", "defaultInputModes", "protocolVersion"); err != nil {
		return 0, err
	}

	// A gRPC interface has an address that is no URL, so any text will do.
	hasAddress := card.URL != "" || slices.ContainsFunc(card.SupportedInterfaces, func(e endpoint) bool { return e.URL != "" })
	err := required{
		"name":               card.Name != "",
		"description":        card.Description != "",
		"version":            card.Version != "",
		"capabilities":       card.Capabilities != nil,
		"defaultInputModes":  card.DefaultInputModes != nil,
		"defaultOutputModes": card.DefaultOutputModes != nil,
		"url":                hasAddress,
	}.check()
	if err != nil {
		return 0, err
	}
	return countUsable("skills", card.Skills, func(s skill) error {
		return required{"id": s.ID != "", "name": s.Name != "", "description": s.Description != ""}.check()
	})
}

var (
	skillName   = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)
	skillDigest = regexp.MustCompile(`^sha256:[0-9a-f]{64}$`)
)

// CountAgentSkills reads an Agent Skills index: of version 0.2, or of 0.1, whose entries list their files.
func CountAgentSkills(body []byte) (int, error) {
	type skill struct {
		Name, Type, Description, URL, Digest string
		Files                                []string
	}
	var index struct{ Skills []skill }
	if err := decode(body, &index, "skills"); err != nil {
		return 0, err
	}
	return countUsable("skills", index.Skills, func(s skill) error {
		fields := required{"name": len(s.Name) <= 64 && skillName.MatchString(s.Name), "description": s.Description != ""}
		if len(s.Files) == 0 {
			fields["type"] = s.Type == "skill-md" || s.Type == "archive"
			fields["url"] = s.URL != ""
			fields["digest"] = skillDigest.MatchString(s.Digest)
		}
		return fields.check()
	})
}
