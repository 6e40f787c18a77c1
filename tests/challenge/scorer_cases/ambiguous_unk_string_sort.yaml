note: Same geometry as the previous case, but onsets are sorted as text (10.5 before 9.2), which changes FP.
files:
  predictions.csv: |
    Audiofilename,Starttime,Endtime
    a.wav,9.2,11
    a.wav,10.5,12
  reference/A/a.csv: |
    Audiofilename,Starttime,Endtime,Q
    a.wav,1,1.5,POS
    a.wav,2,2.5,POS
    a.wav,3,3.5,POS
    a.wav,4,4.5,POS
    a.wav,5,5.5,POS
    a.wav,9,10.5,UNK
    a.wav,10,12,POS
official:
  status: ok
  per_file:
    a.wav: {TP: 1, FP: 0, FN: 0, precision: 1.0, recall: 1.0, f-measure: 1.0}
  per_subset:
    A: {TP: 1, FP: 0, FN: 0, precision: 1.0, recall: 1.0, f-measure: 1.0}
  overall: {precision: 1.0, recall: 1.0, fmeasure (percentage): 100.0}
