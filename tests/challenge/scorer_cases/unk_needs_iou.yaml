note: A short prediction inside a long UNK is an FP.
files:
  predictions.csv: |
    Audiofilename,Starttime,Endtime
    a.wav,10,11
    a.wav,20,21
    a.wav,30,31
    a.wav,41,42
  reference/A/a.csv: |
    Audiofilename,Starttime,Endtime,Q
    a.wav,1,1.5,POS
    a.wav,2,2.5,POS
    a.wav,3,3.5,POS
    a.wav,4,4.5,POS
    a.wav,5,5.5,POS
    a.wav,10,11,POS
    a.wav,20,21,POS
    a.wav,30,31,POS
    a.wav,40,50,UNK
official:
  status: ok
  per_file:
    a.wav: {TP: 3, FP: 1, FN: 0, precision: 0.75, recall: 1.0, f-measure: 0.8571428571428571}
  per_subset:
    A: {TP: 3, FP: 1, FN: 0, precision: 0.75, recall: 1.0, f-measure: 0.8571428571428571}
  overall: {precision: 0.75, recall: 1.0, fmeasure (percentage): 85.714}
