note: Shot four ends after shot five, so it remains a target.
files:
  predictions.csv: |
    Audiofilename,Starttime,Endtime
    a.wav,20,21
  reference/A/a.csv: |
    Audiofilename,Starttime,Endtime,Q
    a.wav,1,1.5,POS
    a.wav,2,2.5,POS
    a.wav,3,3.5,POS
    a.wav,4,9,POS
    a.wav,5,5.5,POS
    a.wav,20,21,POS
official:
  status: ok
  per_file:
    a.wav: {TP: 1, FP: 0, FN: 1, precision: 1.0, recall: 0.5, f-measure: 0.6666666666666666}
  per_subset:
    A: {TP: 1, FP: 0, FN: 1, precision: 1.0, recall: 0.5, f-measure: 0.6666666666666666}
  overall: {precision: 1.0, recall: 0.5, fmeasure (percentage): 66.667}
