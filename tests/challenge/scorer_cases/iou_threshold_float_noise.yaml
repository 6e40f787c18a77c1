note: Every pair is 0.3 in decimal; binary rounding decides. Use plain float64 inter/union, no tolerance.
files:
  predictions.csv: |
    Audiofilename,Starttime,Endtime
    a.wav,10,10.3
    a.wav,20,20.3
    a.wav,40,40.3
    a.wav,70,70.3
    a.wav,130,130.3
    a.wav,300,300.3
    a.wav,600,600.3
  reference/A/a.csv: |
    Audiofilename,Starttime,Endtime,Q
    a.wav,1,1.5,POS
    a.wav,2,2.5,POS
    a.wav,3,3.5,POS
    a.wav,4,4.5,POS
    a.wav,5,5.5,POS
    a.wav,10,11,POS
    a.wav,20,21,POS
    a.wav,40,41,POS
    a.wav,70,71,POS
    a.wav,130,131,POS
    a.wav,300,301,POS
    a.wav,600,601,POS
official:
  status: ok
  per_file:
    a.wav: {TP: 4, FP: 3, FN: 3, precision: 0.5714285714285714, recall: 0.5714285714285714, f-measure: 0.5714285714285714}
  per_subset:
    A: {TP: 4, FP: 3, FN: 3, precision: 0.5714285714285714, recall: 0.5714285714285714, f-measure: 0.5714285714285714}
  overall: {precision: 0.5714285714285714, recall: 0.5714285714285714, fmeasure (percentage): 57.143}
