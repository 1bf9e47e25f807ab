package dataset

import (
	"slices"
	"strings"
	"unicode"
)

// The usual names of fields, folded, best first.
const (
	idNames        = "id item itemid uid uuid sampleid exampleid idx index customid key"
	questionIDs    = "questionid promptid taskid docid qid"
	chatNames      = "messages conversation conversations chat dialogue dialog"
	promptNames    = "prompt question instruction query userinput input userprompt usermessage user inputs problem request prompttext inputtext source"
	systemNames    = "system systemprompt systemmessage"
	responseNames  = "response modelresponse modeloutput actualoutput modelanswer generatedanswer output completion generation generatedtext prediction answer reply assistant responsetext outputtext outputs responses summary translation hypothesis"
	sideANames     = "responsea response1 answera answer1 outputa output1 completiona completion1 conversationa chosen" //nolint:misspell // conversation_a
	sideBNames     = "responseb response2 answerb answer2 outputb output2 completionb completion2 conversationb rejected"
	modelNames     = "model modelname modelid generator llm provider"
	modelANames    = "modela model1 generator1"
	modelBNames    = "modelb model2 generator2"
	contextNames   = "context contexts retrievedcontexts retrievalcontext retrievedcontext documents document passages passage"
	referenceNames = "reference referenceanswer groundtruth expectedoutput expectedanswer expected ideal gold goldanswer target references"
	toolNames      = "tools functions"

	raterNames     = "rater raterid annotator annotatorid labeler labeller reviewer coder worker workerid ratername evaluator"
	judgeNames     = "judge judgemodel judgename grader"
	criterionNames = "criterion criteria dimension aspect metric"
	valueNames     = "value label score rating grade verdict winner preference annotation judgment judgement choice"
	noteNames      = "note notes comment comments rationale reason explanation"
	scoreListNames = "humanscores humanratings humanlabels ratings scores labels"
	raterListNames = "raterids raters annotatorids annotators"
	// Columns of a labels file that are neither a rater nor a criterion.
	bookkeepingNames = "round rubricversion blind seconds time timestamp date source purpose practiceanswer left withdrawn draw " +
		"mean median average avg majority consensus humanconsensus total sum agreement std sd"
)

// fold makes "Response A", "response_a" and "responseA" one name.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func isOneOf(name string, lists ...string) bool {
	name = fold(name)
	for _, list := range lists {
		for usual := range strings.FieldsSeq(list) {
			if usual == name {
				return true
			}
		}
	}
	return false
}

// isIntended recognises the metadata of practice rounds: intended, intended_CRITERION and intended_why.
func isIntended(name string) bool { return strings.HasPrefix(fold(name), "intended") }

// isUsual reports whether a name has a meaning of its own, and so names no rater or criterion.
func isUsual(name string) bool {
	return isIntended(name) || isOneOf(name, idNames, questionIDs, chatNames, promptNames, systemNames, responseNames, sideANames, sideBNames,
		modelNames, modelANames, modelBNames, contextNames, referenceNames,
		raterNames, judgeNames, criterionNames, valueNames, noteNames)
}

// knows reports whether a header could be expected to hold the name.
func (o Options) knows(name string) bool {
	same := func(other string) bool { return strings.EqualFold(name, other) }
	return isUsual(name) || slices.ContainsFunc(o.Fields.all(), same) || slices.ContainsFunc(o.Criteria, same)
}

// HasRole reports whether a field of this name, beside a prompt and a response, could be read as more than metadata.
func HasRole(name string) bool {
	return isOneOf(name, "item itemid", chatNames, systemNames, sideANames, sideBNames, modelNames, modelANames, modelBNames,
		contextNames, referenceNames, toolNames, raterNames, judgeNames, scoreListNames)
}
