note: IoU is 3/10 in exact integers; the comparison is strict, so no match.
files:
  predictions.csv: |
    Audiofilename,Starttime,Endtime
    a.wav,10,13
    a.wav,30,31
  reference/A/a.csv: |
    Audiofilename,Starttime,Endtime,Q
    a.wav,1,1.5,POS
    a.wav,2,2.5,POS
    a.wav,3,3.5,POS
    a.wav,4,4.5,POS
    a.wav,5,5.5,POS
    a.wav,10,20,POS
    a.wav,30,31,POS
official:
  status: ok
  per_file:
    a.wav: {TP: 1, FP: 1, FN: 1, precision: 0.5, recall: 0.5, f-measure: 0.5}
  per_subset:
    A: {TP: 1, FP: 1, FN: 1, precision: 0.5, recall: 0.5, f-measure: 0.5}
  overall: {precision: 0.5, recall: 0.5, fmeasure (percentage): 50.0}
