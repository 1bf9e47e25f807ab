package record

import "time"

// Share is one rater's part in the latest round. It holds nothing that a rater may not know.
type Share struct {
	Round int  `json:"round"` // 0 if there is none
	Open  bool `json:"open"`  // and for this rater
	// Labeled and Skipped are counted only while it is open. Left is what they could still be given.
	Labeled     int  `json:"labeled"`
	Skipped     int  `json:"skipped"`
	Left        int  `json:"left"`
	Pooled      bool `json:"pooled"` // other raters may take what is left
	SeesResults bool `json:"sees_results"`
}

// Survey is how far the whole team has come in the latest round. It names no item or model.
// A rating is one rater's answers to all that is asked of one item.
type Survey struct {
	Items      int  `json:"items"` // in the study
	Round      int  `json:"round"`
	Open       bool `json:"open"`
	RoundItems int  `json:"round_items"`
	Extendable bool `json:"-"`              // the round, with items of the study outside it
	Revised    bool `json:"rubric_revised"` // since the round opened

	Done int `json:"ratings_done"`
	Left int `json:"ratings_left"`
	// Short counts the items that need more raters than the team has left for them.
	Short int `json:"items_short_of_raters"`
	// Stranded is the part of Left that those items lack a rater for.
	Stranded int `json:"-"`
	// PerHour is the team's recent pace, or 0 if too few are at work to tell.
	PerHour float64 `json:"ratings_per_hour"`

	Raters []Member `json:"raters"`
	// Serving is the address of a running server.
	Serving string `json:"serving,omitempty"`
}

// Member is one rater in a Survey.
type Member struct {
	Name      string   `json:"name"`
	Groups    []string `json:"groups,omitempty"`
	Lead      bool     `json:"lead,omitempty"`
	Invited   bool     `json:"invited"`
	Revoked   bool     `json:"revoked,omitempty"`
	Excluded  bool     `json:"excluded,omitempty"`
	Connected bool     `json:"connected"`
	// Expected is set if the round counts on them: they are invited to rate, named in it, or have begun.
	Expected bool `json:"expected"`

	Labeled int `json:"labeled"`
	Skipped int `json:"skipped"`
	// Left is counted only where everyone rates everything.
	Left    int       `json:"left"`
	Last    time.Time `json:"last_rating,omitzero"`
	Seconds float64   `json:"seconds_per_item,omitempty"` // the median of their last few
}
