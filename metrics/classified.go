package metrics

// Classified is a judge's labels beside the human ones, as positions on a scale,
// on the items that have both.
type Classified struct {
	Scale        Scale
	Judge, Human []int32
	Design
}

// Accuracy is the share of items on which the two are equal.
func (c Classified) Accuracy() Estimate {
	return c.mean(len(c.Judge), 0, 1, func(i int) float64 { return oneIf(c.Judge[i] == c.Human[i]) })
}

// Confusion counts items by the human level (rows) and the judge's (columns), without weights.
func (c Classified) Confusion() [][]int {
	matrix := square[int](c.Scale.Len())
	for i, human := range c.Human {
		matrix[human][c.Judge[i]]++
	}
	return matrix
}

// Kappa is [Pair.Kappa], with the design's weights.
func (c Classified) Kappa(w Weights) Estimate {
	if !w.fits(c.Scale) {
		return Undefined(WrongScale, len(c.Judge))
	}
	d := w.distance(c.Scale.Len())
	return c.kappa(c.Scale.padLevels(), d.between, d.from)
}

// kappa takes any distance. from gives each level's mean distance from a label drawn by shares.
func (c Classified) kappa(padLevels []int32, between func(k, l int32) float64, from func(shares []float64) []float64) Estimate {
	n := len(c.Judge)
	if why := needItems(n, 2); why != 0 {
		return Undefined(why, n)
	}
	g := c.clusters(n, one)
	padded := func(toward side) (f disagreement, variance float64) {
		judge, human := make([]float64, c.Scale.Len()), make([]float64, c.Scale.Len())
		add := func(a, b int32, weight float64) {
			judge[a] += weight
			human[b] += weight
			f.observed += weight * between(a, b)
		}
		for i := range n {
			add(c.Judge[i], c.Human[i], c.weight(i))
		}
		pads(padLevels, toward, func(a, b int32, w float64) { add(a, b, w*g.pad) })
		f.u, f.v = normalize(judge), normalize(human)
		fromJudge, fromHuman := from(judge), from(human)
		f.observed, f.expected = f.observed/f.u, dot(judge, fromHuman)

		of := func(a, b int32) float64 { return f.influence(1, 1, between(a, b), (fromHuman[a]+fromJudge[b])/2) }
		variance = g.variance(func(i int) float64 { return of(c.Judge[i], c.Human[i]) })
		pads(padLevels, toward, func(a, b int32, w float64) { variance += w * sq(g.pad*of(a, b)) })
		return f, variance
	}
	point, _ := padded(unpadded)
	if point.expected == 0 {
		return Undefined(NoVariation, n)
	}
	return Estimate{Value: point.coefficient(), N: n}.bounded(g.prompts, -1, 1, func(toward side) (float64, float64) {
		f, variance := padded(toward)
		return f.coefficient(), variance
	})
}

// Classes takes each level in turn as the one to be found.
func (c Classified) Classes() Classes {
	return c.classes(len(c.Judge), c.Scale.Len(), func(i, level int) Hits {
		return hit(int(c.Judge[i]) == level, int(c.Human[i]) == level)
	})
}

// Hits counts true positives, false positives and false negatives.
type Hits struct {
	TP float64 `json:"tp"`
	FP float64 `json:"fp"`
	FN float64 `json:"fn"`
}

func hit(predicted, actual bool) Hits {
	return Hits{oneIf(predicted && actual), oneIf(predicted && !actual), oneIf(actual && !predicted)}
}

func (h Hits) plus(o Hits) Hits { return Hits{h.TP + o.TP, h.FP + o.FP, h.FN + o.FN} }

// Detection is how well something is found. The N of each figure is its denominator.
type Detection struct {
	Hits
	Precision Estimate `json:"precision"` // TP / (TP + FP)
	Recall    Estimate `json:"recall"`    // TP / (TP + FN)
	F1        Estimate `json:"f1"`        // 2TP / (2TP + FP + FN)
}

// Detection pools the hits of each item. F1's limits are those of J = TP/(TP+FP+FN),
// mapped by 2J/(1+J).
func (d Design) Detection(hits []Hits) Detection {
	rate := func(denominator func(Hits) float64) Estimate {
		e := d.ratio(len(hits), 0, 1, func(i int) (float64, float64) { return hits[i].TP, denominator(hits[i]) })
		if !e.Defined() && len(hits) > 0 {
			e.Reason = EmptyDenominator
		}
		return e
	}
	out := Detection{
		Precision: rate(func(h Hits) float64 { return h.TP + h.FP }),
		Recall:    rate(func(h Hits) float64 { return h.TP + h.FN }),
		F1:        rate(func(h Hits) float64 { return h.TP + h.FP + h.FN }),
	}
	for _, j := range []*float64{&out.F1.Value, &out.F1.Low, &out.F1.High} {
		*j = 2 * *j / (1 + *j)
	}
	for _, h := range hits {
		out.Hits = out.plus(h)
	}
	return out
}

// Classes is the detection of each class, and of all.
type Classes struct {
	Each  []Detection
	Micro Detection // from the pooled counts
	// Macro averages the classes on which a figure is defined. N counts them; there is no interval.
	Macro Detection
}

func (d Design) classes(n, classes int, of func(i, class int) Hits) Classes {
	out := Classes{Each: make([]Detection, classes)}
	hits, pooled := make([]Hits, n), make([]Hits, n)
	for class := range classes {
		for i := range n {
			hits[i] = of(i, class)
			pooled[i] = pooled[i].plus(hits[i])
		}
		out.Each[class] = d.Detection(hits)
	}
	out.Micro = d.Detection(pooled)
	macro := func(figure func(Detection) Estimate) Estimate {
		var mean Estimate
		for _, class := range out.Each {
			if e := figure(class); e.Defined() {
				mean.Value, mean.N = mean.Value+e.Value, mean.N+1
			}
		}
		if mean.N == 0 {
			return figure(out.Micro) // undefined for the same reason
		}
		mean.Value /= float64(mean.N)
		return mean
	}
	out.Macro = Detection{
		Hits:      out.Micro.Hits,
		Precision: macro(func(c Detection) Estimate { return c.Precision }),
		Recall:    macro(func(c Detection) Estimate { return c.Recall }),
		F1:        macro(func(c Detection) Estimate { return c.F1 }),
	}
	return out
}
