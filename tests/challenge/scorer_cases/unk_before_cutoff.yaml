note: UNK rows in the support region are removed and forgive nothing.
files:
  predictions.csv: |
    Audiofilename,Starttime,Endtime
    a.wav,2.6,2.9
    a.wav,10,11
  reference/A/a.csv: |
    Audiofilename,Starttime,Endtime,Q
    a.wav,1,1.5,POS
    a.wav,2,2.5,POS
    a.wav,2.6,2.9,UNK
    a.wav,3,3.5,POS
    a.wav,4,4.5,POS
    a.wav,5,5.5,POS
    a.wav,10,11,POS
official:
  status: ok
  per_file:
    a.wav: {TP: 1, FP: 1, FN: 0, precision: 0.5, recall: 1.0, f-measure: 0.6666666666666666}
  per_subset:
    A: {TP: 1, FP: 1, FN: 0, precision: 0.5, recall: 1.0, f-measure: 0.6666666666666666}
  overall: {precision: 0.5, recall: 1.0, fmeasure (percentage): 66.667}
